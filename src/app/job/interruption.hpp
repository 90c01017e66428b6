// interruption.hpp: SIGINT, SIGTERM and SIGHUP as a request to stop and save.
#pragma once
#include <stop_token>

namespace likeness {

/// Makes those signals request a stop on `get_interruption_token()` instead of terminating the
/// process. A second SIGINT still terminates it.
void catch_interruptions();

/// Callbacks on this token run on an ordinary thread, not in a signal handler.
[[nodiscard]] std::stop_token get_interruption_token();

/// If a signal was caught, re-raises it, so that a shell loop stops too.
void reraise_interruption();

/// Raises `signal_number` with its default disposition.
void terminate_by_signal(int signal_number);

}  // namespace likeness
