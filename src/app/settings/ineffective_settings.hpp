// ineffective_settings.hpp: settings that parse, but have no effect given the others.
#pragma once
#include <string>
#include <vector>

#include "formats/settings/sources/config_layer.hpp"

namespace likeness::syntax {

/// One warning for each such setting that a flag or a config gave a non-default value. These are
/// not errors, because one config may serve commands with different outputs.
[[nodiscard]] std::vector<std::string> find_ineffective_settings(const Options& options,
                                                                 const SettingAssignments& flags);

}  // namespace likeness::syntax
