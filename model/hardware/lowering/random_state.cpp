#include "model/hardware/lowering/random_state.hpp"

#include <algorithm>
#include <map>

namespace taemu::hardware {
namespace {

NodeId xorshift(Builder& b, NodeId x) {
  const auto mix_left = [&](int shift) {
    const std::int64_t top = Bounds::of_bits(63 - shift).high;
    x = b.apply(Op::bit_xor, x, b.apply(Op::shift_left, b.slice(x, 0, {~top, top}), b.constant(shift)));
  };
  mix_left(13);
  x = b.apply(Op::bit_xor, x, b.slice(x, 7, Bounds::of_bits(64 - 7)));
  mix_left(17);
  return x;
}

NodeId mode_of(Builder& b, NodeId draw) { return b.slice(draw, 0, Bounds::of_bits(Draw::mode_bits)); }

}  // namespace

NodeId Generators::draw(ProcessId process) {
  Registers& random_state = random_state_[process];
  if (random_state.draw) return random_state.draw;
  const std::string& name = context_.network.processes[process].name;
  if (context_.lowering_input.for_board) {
    return random_state.draw = context_.input(
               {Circuit::top, "draw_" + std::to_string(process.index), "the next draw of " + name}, any_word);
  }
  const auto reset = static_cast<std::int64_t>(Draw::first(context_.lowering_input.seed, process).bits);
  random_state.generator = context_.tapped_register(
      Tap::Kind::generator, process.index,
      {context_.arbiter, name + " generator", "the generator of " + name, {}, reset}, any_word);
  random_state.draw = context_.wire({context_.arbiter, name + " draw", "the next draw of " + name},
                                    xorshift(context_, random_state.generator));
  return random_state.draw;
}

NodeId Generators::consult(Storage& storage, ProcessId owner, NodeId has_candidate, NodeId urged) {
  const std::string& name = context_.network.processes[owner].name;
  const NodeId mode = mode_of(context_, draw(owner));
  const NodeId length = nap_length(storage, owner);
  Registers& random_state = random_state_[owner];
  random_state.nap = context_.tapped_register(
      Tap::Kind::nap, owner.index, {context_.arbiter, name + " nap", "the ticks left of the nap of " + name},
      {0, context_.bounds(length).high});
  const NodeId draws = context_.wire(
      {context_.arbiter, name + " draws", name + " consults its generator"},
      context_.all({has_candidate, context_.either(urged, context_.equal(random_state.nap, 0))}));
  random_state.steps.push_back(draws);
  random_state.naps = {{context_.either(urged, context_.invert(has_candidate)), Builder::zero},
                       {draws, length}};
  const NodeId when_urged = context_.less(mode, Draw::urged_modes);
  return context_.both(draws, context_.choose(urged, when_urged, context_.less(mode, Draw::acting_modes)));
}

NodeId Generators::nap_length(Storage& storage, ProcessId owner) {
  std::map<std::int64_t, std::vector<NodeId>> by_patience;
  for (const LocationId location : context_.network.processes[owner].locations.ids())
    by_patience[context_.plan.random->patience(owner, location)].push_back(storage.is_in(owner, location));
  const auto in_this_location = [&](std::int64_t less) {
    std::vector<Arm> arms;
    arms.reserve(by_patience.size());
    for (const auto& [patience, here] : by_patience)
      arms.push_back({context_.any(here), context_.constant(patience - less)});
    return context_.choose(std::span(arms).subspan(1), arms.front().value);
  };
  const auto up_to = [&](NodeId mask) {
    const NodeId bits =
        context_.slice(draw(owner), Draw::mode_bits, Bounds::of_bits(context_.bounds(mask).width()));
    return context_.plus(context_.apply(Op::bit_and, bits, mask), 1);
  };
  const NodeId mode = mode_of(context_, draw(owner));
  const std::vector<Arm> arms{
      {context_.less(mode, Draw::short_nap_mode), Builder::zero},
      {context_.equal(mode, Draw::short_nap_mode), up_to(context_.constant(Draw::short_nap - 1))},
      {context_.equal(mode, Draw::any_nap_mode), up_to(in_this_location(1))}};
  return context_.choose(arms, in_this_location(0));
}

void Generators::connect(const Timebase& timebase, NodeId commits, const Table<EdgeId, NodeId>& acks) {
  for (const ProcessId process : random_state_.ids()) {
    const Registers& random_state = random_state_[process];
    if (!random_state.draw) continue;
    context_.charge(process, "its random policy");
    const NodeId steps = context_.both(commits, context_.any(random_state.steps));
    if (random_state.generator) {
      context_.drive(random_state.generator, {{steps, random_state.draw}});
    } else {
      context_.circuit().outputs.push_back({"steps_" + std::to_string(process.index), 0, {steps}});
    }
    if (!random_state.nap) continue;
    std::vector<NodeId> leaves;
    for (const EdgeId edge : context_.network.processes[process].edges) {
      if (context_.network.edges[edge].source != context_.network.edges[edge].target)
        leaves.push_back(acks[edge]);
    }
    std::vector<Arm> arms{{context_.any(leaves), Builder::zero}};
    // A tick's closing round may end with its last cycle, and then the nap is at once a tick shorter.
    NodeId left = random_state.nap;
    std::for_each(random_state.naps.rbegin(), random_state.naps.rend(), [&](const Arm& arm) {
      left = context_.choose(context_.both(commits, arm.when), arm.value, left);
    });
    const NodeId counts = context_.both(timebase.tick_ends, context_.nonzero(left));
    arms.push_back({Builder::one, context_.apply(Op::subtract, left, counts)});
    context_.drive(random_state.nap, arms);
  }
}

}  // namespace taemu::hardware
