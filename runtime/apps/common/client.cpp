#include "runtime/apps/common/client.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace taemu::apps {

driver::Request Client::request(const driver::BatchEntry& entry) {
  return {.entry = entry,
          .overrides = options_.overrides,
          .strict = options_.strict,
          .force = options_.force,
          .listener = this,
          .interrupted = console_.interrupted,
          .time_limit = options_.time_limit,
          .start = start_};
}

driver::CheckRequest Client::check_request(const driver::BatchEntry& entry) {
  driver::CheckRequest check{request(entry)};
  if (!options_.no_trace) check.trace_folder = options_.out_folder();
  check.illustrate = !options_.html.empty();
  check.jobs = options_.jobs;
  check.symmetry = !options_.no_symmetry;
  check.max_states = options_.max_states;
  check.max_mebibytes = options_.max_mebibytes.value_or(check.max_mebibytes);
  return check;
}

driver::RunRequest Client::run_request(const driver::BatchEntry& entry) {
  driver::RunRequest run{check_request(entry)};
  run.every_cycle = options_.every_cycle;
  run.shard = options_.shard;
  run.replay = options_.replay;
  run.steps = options_.steps;
  run.xtr = options_.xtr;
  run.standard_output = &console_.out;
  return run;
}

void Client::on_stage(std::string_view title, std::int64_t total, std::string_view unit) {
  console_.progress->step(title, total, unit);
  stage_start_ = Clock::now();
  next_line_ = first_line;
}

void Client::on_states(std::int64_t states) {
  using std::chrono::seconds;
  if (shows_progress()) return on_progress(states);
  const auto elapsed = std::chrono::duration_cast<seconds>(Clock::now() - stage_start_);
  if (options_.quiet || elapsed < next_line_) return;
  // A log gets whole lines, ever more seldom.
  console_.err << fmt::format("verifying: {} states after {} s\n", states, elapsed.count());
  next_line_ = std::min(2 * elapsed, elapsed + seconds(300));
}

void Client::on_note(const std::string& text) {
  if (!options_.quiet) print_note(console_, text);
}

}  // namespace taemu::apps
