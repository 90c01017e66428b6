// memory.hpp: rejects a job that exceeds the memory limit.
#pragma once
#include "likeness/settings.hpp"

namespace likeness::engine {

/// Throws Error if the job needs more of the host's memory than this process may have.
void check_memory(const Settings& settings, Size canvas, Device device);

}  // namespace likeness::engine
