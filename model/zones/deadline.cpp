// A scenario's deadline. The timer runs from the oldest rise of the trigger that has had no response.

#include "model/zones/inquiry.hpp"

namespace taemu::zones {
namespace {

class DeadlineInquiry final : public Inquiry {
 public:
  explicit DeadlineInquiry(const Deadline& form) : form_(form) {
    for (const Deadline::Condition* condition : {&form.trigger, &form.response}) {
      if (const auto* predicate = std::get_if<ExprId>(condition)) predicates_.push_back(*predicate);
    }
  }

  bool shares() const override { return false; }

 private:
  void widen_focus(Focus& focus) const override {
    focus.predicates = predicates_;
    focus.timer = form_.within;
    focus.follows_paths = true;
  }

  Walker make_walker(Space& space) override {
    triggered_ = false;
    draft().vacuous = true;
    return Walker(space, predicates_, [&](bool pending, const Leg& leg, const Zone& after) {
      const bool rises = holds(form_.trigger, space, leg.transition.channel, after) && !triggered_;
      if (rises) draft().vacuous = false;
      return !holds(form_.response, space, leg.transition.channel, after) && (pending || rises);
    });
  }

  static bool holds(const Deadline::Condition& condition, Space& space, CellId channel, const Zone& zone) {
    const auto* channels = std::get_if<IdRange<CellId>>(&condition);
    if (channels != nullptr) return channels->contains(channel);
    return space.graph().conditions().holds(std::get<ExprId>(condition), zone);
  }

  void examine(Exploration& exploration, Walker& walker) override {
    Space& space = exploration.space();
    const Zone& zone = walker.here().zone;
    triggered_ = holds(form_.trigger, space, {}, zone);
    const Threshold due{space.timer(), 0, form_.within};
    if (!walker.node().timing || !zone.meets(due.from())) return;

    // It breaks as soon as time passes from there, even if the response holds just after.
    Expansion unwatched;
    space.graph().branch(walker.node().state, zone, {}, unwatched);
    Leg& overdue = unwatched.legs[0];
    overdue.guard = {due.from()};
    if (Zone later; !space.follow(overdue, zone, later) || !later.meets(due.over())) return;
    Candidate candidate{walker.trail(walker.position()).legs};
    candidate.legs.push_back(overdue);
    offer(exploration, candidate.end_in({due.over()}), {}, Verdict::violated);
  }

  void conclude(Exploration& exploration, Walker& /*walker*/) override {
    exhaust(exploration, Verdict::satisfied);
  }

  const Deadline& form_;
  std::vector<ExprId> predicates_;
  bool triggered_ = false;  // in the node whose legs are being followed
};

}  // namespace

std::unique_ptr<Inquiry> make_inquiry(const Deadline& form, const Network& /*network*/) {
  return std::make_unique<DeadlineInquiry>(form);
}

}  // namespace taemu::zones
