// stage.cpp: the pictures, with their captions.
#include <fmt/core.h>

#include "app/window/ui/panels.hpp"
#include "app/window/view/visualizations.hpp"

namespace likeness::window {
namespace {

Rect caption_of(const Widgets& ui, Rect image_rect, Rect room) {
  // A narrow picture's caption may run on into the room beside it.
  const int width =
      std::max(image_rect.width, std::min(ui.pixels(260), get_right(room) - image_rect.x));
  return {image_rect.x, image_rect.y - ui.session.layout.stage.caption_height, width,
          ui.pixels(18)};
}

void draw_invitation(const Widgets& ui) {
  const Rect area = ui.session.layout.stage.area;
  ui.canvas.fill(area, theme::control, ui.pixels(14));
  ui.canvas.fill(inset(area, ui.pixels(2), ui.pixels(2)), theme::backdrop, ui.pixels(12));
  Rect lines = center_rect({area.width, ui.pixels(76)}, area);
  ui.label(cut_top(lines, ui.pixels(48)), "Drop a picture here",
           {Font::headline, theme::text, Align::centre});
  ui.label(lines, "or a config, to load its settings", {Font::body, theme::muted, Align::centre});
}

/// Translates and scales the previous image until the render thread catches up with a pan or zoom.
void draw_image(const Canvas& canvas, const RenderedView& rendered_view, int index,
                const Placement& now) {
  const Placement& then = rendered_view.request.placement;
  const Rect region = then.get_source_rect();
  const auto scaled = [](int length, int to, int from) {
    return round_to_int(1.0 * length * to / from);
  };
  const auto across = [&](int length) {
    return scaled(length, now.bounds.width, then.bounds.width);
  };
  const auto down = [&](int length) {
    return scaled(length, now.bounds.height, then.bounds.height);
  };
  canvas.within(now.get_visible_rect())
      .draw(*rendered_view.images[index],
            {now.bounds.x + across(region.x), now.bounds.y + down(region.y), across(region.width),
             down(region.height)});
}

void draw_heat_legend(const Widgets& ui, Rect caption) {
  const TextStyle style{Font::caption, theme::muted, Align::centre};
  ui.label(cut_right(caption, ui.pixels(32)), fmt::format("{}+", max_heat_map_error), style);
  const Rect bar = inset(cut_right(caption, ui.pixels(90)), 0, ui.pixels(5));
  ui.label(cut_right(caption, ui.pixels(16)), "0", style);
  for (int x = 0; x < bar.width; ++x) {
    ui.canvas.fill({bar.x + x, bar.y, 1, bar.height},
                   get_heat_color(max_heat_map_error * x / bar.width));
  }
}

/// Only the whole of the best goes by that name, since it is what an export holds.
std::string name_of_result(const RenderRequest& request) {
  const bool is_whole = request.shape_count == std::ssize(request.best->shapes);
  return is_whole ? "Best" : fmt::format("Best, up to shape {}", request.shape_count);
}

std::array<std::string, 2> captions_of(const RenderRequest& request) {
  if (request.view == View::heat) return {name_of_result(request), "Error"};
  if (request.view == View::outlines) return {name_of_result(request), "Outlines"};
  return {"Target", name_of_result(request)};
}

void draw_zoom(const Widgets& ui, const Placement& placement, Rect caption, Align align) {
  if (ui.session.viewport.is_fitted()) return;
  const int exported = ui.session.snapshot->target->export_size.longer_side();
  ui.label(caption,
           fmt::format("{:.0f}%", 100.0 * get_size(placement.bounds).longer_side() / exported),
           {Font::caption, theme::muted, align});
}

void draw_panes(const Widgets& ui, const RenderedView& rendered_view) {
  const View view = rendered_view.request.view;
  for (const int pane : {0, 1}) {
    const Placement placement = ui.session.get_placement(view, pane);
    const Rect caption = caption_of(ui, placement.get_visible_rect(), placement.pane);
    draw_image(ui.canvas, rendered_view, pane, placement);
    ui.label(caption, captions_of(rendered_view.request)[pane], {Font::body, theme::muted});
    if (pane == 0) draw_zoom(ui, placement, caption, Align::right);
    if (pane == 1 && view == View::heat) draw_heat_legend(ui, caption);
    draw_tool(ui, view, pane);
  }
}

void draw_wipe(const Widgets& ui, const RenderedView& rendered_view) {
  const Placement placement = ui.session.get_placement(View::wipe);
  const Rect visible = placement.get_visible_rect();
  const Rect caption = caption_of(ui, visible, placement.pane);
  Rect right = visible;
  const Rect left = cut_left(right, round_to_int(double{ui.session.wipe_fraction} * visible.width));
  draw_image(ui.canvas.within(left), rendered_view, 0, placement);
  draw_image(ui.canvas.within(right), rendered_view, 1, placement);
  ui.label(caption, "Target", {Font::body, theme::muted});
  draw_zoom(ui, placement, caption, Align::centre);
  ui.label(caption, name_of_result(rendered_view.request),
           {Font::body, theme::muted, Align::right});
  draw_tool(ui, View::wipe, 0);
}

void draw_caption(const Widgets& ui, Rect caption, const Thumbnail& thumbnail) {
  const auto write = [&](const std::string& name, Color color) {
    ui.label(caption, fmt::format("{:.2f}  {}", thumbnail.rmse, name), {Font::caption, color});
  };
  switch (thumbnail.kind) {
    case ThumbnailKind::best: return write("best", theme::accent);
    case ThumbnailKind::individual: return write(fmt::format("#{}", thumbnail.number), theme::text);
    case ThumbnailKind::ancestor:
      return write(fmt::format("gen {}", thumbnail.number), theme::muted);
  }
}

void draw_gallery(const Widgets& ui, const RenderedView& rendered_view) {
  const RenderRequest& request = rendered_view.request;
  const PaneLayout& stage = ui.session.layout.stage;
  const std::vector<Rect> boxes =
      stage.get_grid(static_cast<int>(rendered_view.images.size()), request.best->picture);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    Rect caption = caption_of(ui, boxes[i], boxes[i]);
    caption.width += stage.gap * 2 / 3;
    ui.canvas.draw(*rendered_view.images[i], boxes[i]);
    draw_caption(ui, caption, (*request.gallery)[i]);
  }
  ui.pointer.add(
      {ui.session.layout.backdrop,
       "Each with its RMSE: the best, the living by rank, then earlier generations' best"});
}

}  // namespace

void draw_stage(const Widgets& ui) {
  ui.canvas.fill(ui.session.layout.backdrop, theme::backdrop);
  if (!ui.session.has_image()) return draw_invitation(ui);
  if (!ui.session.rendered_view) return;
  const RenderedView& rendered_view = *ui.session.rendered_view;
  switch (rendered_view.request.view) {
    case View::population: return draw_gallery(ui, rendered_view);
    case View::wipe: return draw_wipe(ui, rendered_view);
    default: return draw_panes(ui, rendered_view);
  }
}

}  // namespace likeness::window
