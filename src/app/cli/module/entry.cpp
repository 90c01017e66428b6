#include "app/cli/module/entry.hpp"

#include "app/job/interruption.hpp"
#include "app/window/window.hpp"

void likeness_watch(const likeness::Options& options) {
  likeness::require_display();
  likeness::catch_interruptions();
  likeness::watch(options, likeness::get_interruption_token());
}
