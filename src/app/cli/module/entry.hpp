// entry.hpp: the one function that the program looks up in the window's module.
#pragma once
#include "formats/settings/options.hpp"

/// Runs the window until it closes or a signal is caught. Throws what `watch` throws.
extern "C" void likeness_watch(const likeness::Options& options);
