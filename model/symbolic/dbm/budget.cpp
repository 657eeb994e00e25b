#include "model/symbolic/dbm/budget.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace taemu::symbolic {

void Budget::hold_bytes(std::int64_t bytes) {
  borrow_bytes(bytes);
  bytes_ += bytes;
}

void Budget::refuse_bytes() const {
  throw LimitReached(fmt::format("the search reached its limit of {} MiB", limits_.bytes >> 20));
}

void Budget::hold_states(std::int64_t states) {
  if (states_ + states > limits_.states)
    throw LimitReached(fmt::format("the search reached its limit of {} states", limits_.states));
  states_ += states;
}

void Budget::allow_only(std::int64_t work) {
  // Work that was refused has not been done.
  usage_.work = std::min(usage_.work, work_limit_);
  work_limit_ = std::min(limits_.work, usage_.work + work);
  next_check_ = 0;
}

void Budget::check() {
  constexpr std::int64_t between_checks = 2'000'000;
  if (usage_.work > work_limit_) throw LimitReached("the search used up its budget");
  if (limits_.should_stop && limits_.should_stop(states_))
    throw LimitReached("the search was stopped by the time limit or an interrupt");
  next_check_ = std::min(work_limit_, usage_.work + between_checks);
}

}  // namespace taemu::symbolic
