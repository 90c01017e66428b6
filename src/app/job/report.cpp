#include "app/job/report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <unordered_map>
#include <utility>

#include "app/job/log.hpp"
#include "likeness/fitness.hpp"

namespace likeness {
namespace {

using Json = nlohmann::ordered_json;

Json make_report_row(const Report& report) {
  const Progress& progress = report.progress;
  Json json{{"picture", report.image_path.string()},
            {"fitness", progress.fitness},
            {"rmse", progress.rmse},
            {"shapes", progress.shapes},
            {"generations", progress.generation},
            {"seconds", progress.seconds},
            {"device", name_of(report.device.device)},
            {"device_description", report.device.description},
            {"seed", report.seed},
            {"width", report.working_size.width},
            {"height", report.working_size.height},
            {"population", progress.population},
            {"children", progress.children},
            {"candidates", progress.candidates}};
  for (std::size_t op = 0; op < progress.operators.size(); ++op) {
    json["operators"][std::string(name_of(static_cast<Operator>(op)))] = {
        {"applied", progress.operators[op].applied}, {"won", progress.operators[op].won}};
  }
  json["finished"] = report.finished;
  Json& outputs = json["outputs"] = Json::array();
  for (const auto& path : report.outputs) outputs.push_back(path.string());
  return json;
}

// A file's name need not be UTF-8, but JSON must.
std::string serialize_json(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

// Drops elements that are not rows of a batch report.
Json parse_rows(std::string_view text) {
  Json rows = Json::array();
  if (Json parsed = Json::parse(text, nullptr, false); parsed.is_array()) {
    for (Json& row : parsed) {
      if (row.contains("picture") && row["picture"].is_string()) rows.push_back(std::move(row));
    }
  }
  return rows;
}

// The path as it reads back from a file, where invalid UTF-8 has been replaced.
std::string get_row_key(const Json& row) {
  const auto path = Json::parse(serialize_json(row.at("picture"))).get<std::string>();
  return std::filesystem::absolute("." / std::filesystem::path(path)).lexically_normal();
}

}  // namespace

std::string format_rmse(const Report& report) {
  return fmt::format("RMSE {:.2f} at {}x{}", report.progress.rmse, report.working_size.width,
                     report.working_size.height);
}

std::string format_summary(const Report& report) {
  const Progress& progress = report.progress;
  return fmt::format("{}, {}, {} in {:.2f} s", format_count(progress.shapes, "shape"),
                     format_rmse(report), format_count(progress.generation, "generation"),
                     progress.seconds);
}

std::string format_device_message(Device requested, const DeviceInfo& selected) {
  const char* verb = requested.kind == Device::Kind::automatic ? "auto picked" : "running on";
  return fmt::format("{} {} ({})", verb, name_of(selected.device), selected.description);
}

std::string format_report_json(const Report& report) {
  return serialize_json(make_report_row(report));
}

std::string format_report_json(std::span<const Report> reports, std::string_view previous_json) {
  Json rows = parse_rows(previous_json);
  std::unordered_map<std::string, std::size_t> previous_indices;
  for (std::size_t i = 0; i < rows.size(); ++i) previous_indices[get_row_key(rows[i])] = i;
  for (const Report& report : reports) {
    Json row = make_report_row(report);
    const auto previous = previous_indices.find(get_row_key(row));
    if (previous == previous_indices.end()) {
      rows.push_back(std::move(row));
    } else if (!report.outputs.empty() || rows[previous->second]["outputs"].empty()) {
      rows[previous->second] = std::move(row);
    }
  }
  return serialize_json(rows);
}

std::string format_score_json(std::uint64_t fitness, Size size, Device device) {
  return serialize_json({{"fitness", fitness},
                         {"rmse", rmse(fitness, size)},
                         {"device", name_of(device)},
                         {"width", size.width},
                         {"height", size.height}});
}

}  // namespace likeness
