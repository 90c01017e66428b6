// binding.hpp: connects a field of Options to the codec for its type.
#pragma once
#include <type_traits>
#include <utility>

#include "formats/settings/values/codec.hpp"

namespace likeness::syntax {

/// Type-erased operations on one field.
struct Binding {
  /// Leaves the field unchanged if it throws.
  void (*parse)(Options&, const Value&, const ParseContext&);
  Tokens (*format)(const Options&, const FormatContext&);
  void (*copy)(Options& destination, const Options& source);
  bool (*is_equal)(const Options&, const Options&);
  bool per_stage;  ///< A `[[stage]]` table may set it.
};

/// `Accessor` has the static functions `get_value` and `set_value`.
template <class Accessor>
constexpr Binding make_binding(bool per_stage = false) {
  using T = std::remove_cvref_t<decltype(Accessor::get_value(std::declval<const Options&>()))>;
  return {[](Options& options, const Value& value, const ParseContext& context) {
            Accessor::set_value(options, parse_value<T>(value, context));
          },
          [](const Options& options, const FormatContext& context) {
            return format_value<T>(Accessor::get_value(options), context);
          },
          [](Options& destination, const Options& source) {
            Accessor::set_value(destination, Accessor::get_value(source));
          },
          [](const Options& a, const Options& b) {
            return Accessor::get_value(a) == Accessor::get_value(b);
          },
          per_stage};
}

template <auto... members>
struct FieldAccessor {
  static const auto& get_value(const Options& options) { return (options.*....*members); }
  static void set_value(Options& options, const auto& value) { (options.*....*members) = value; }
};

/// Reads the last stage, and writes every stage.
template <auto member>
struct StageAccessor {
  static const auto& get_value(const Options& options) {
    return options.settings.stages.back().*member;
  }
  static void set_value(Options& options, const auto& value) {
    for (Stage& stage : options.settings.stages) stage.*member = value;
  }
};

/// The field that a chain of member pointers selects, starting from Options.
template <auto... members>
inline constexpr Binding field = make_binding<FieldAccessor<members...>>();
template <auto... members>
inline constexpr Binding engine_field = field<&Options::settings, members...>;
template <auto member>
inline constexpr Binding export_field = field<&Options::exports, member>;
template <auto member>
inline constexpr Binding rate_field = engine_field<&Settings::rates, member>;
template <auto member>
inline constexpr Binding stage_field = make_binding<StageAccessor<member>>(true);

}  // namespace likeness::syntax
