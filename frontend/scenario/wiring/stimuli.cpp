#include <map>
#include <numeric>

#include <fmt/format.h>

#include "frontend/scenario/timing.hpp"
#include "frontend/scenario/wiring/network_editor.hpp"
#include "frontend/scenario/wiring/wiring.hpp"

namespace taemu {
namespace {

/// The rows of a stimulus. A periodic one has two: its start, and a repeat.
struct Timetable {
  std::vector<std::int32_t> waits;    // after the row before, in time units
  std::vector<std::int32_t> targets;  // positions in `cells`
  std::vector<std::int32_t> values;
  std::vector<CellId> cells;
};

Timetable timetable_of(const Sources& sources, const ClockSpec& clock, const NetworkEditor& editor,
                       const StimulusSpec& stimulus) {
  Timetable table;
  std::map<CellId, std::int32_t> positions;
  std::int32_t last = 0;
  for (const StimulusEvent& event : stimulus.events) {
    const std::int32_t time = whole_time_units(sources, clock, event.time);
    if (time < last)
      editor.fail(event.time.origin, Code::bad_value, "this time is before the one before it",
                  "sort the times");
    const CellId cell = editor.find(event.target);
    const Range range = editor.network.type_of(cell).range;
    if (!event.target.is_channel && !range.contains(event.value)) {
      editor.fail(event.target.name.origin, Code::out_of_range,
                  fmt::format("`{}` holds {} to {}, not {}", event.target.name.text, range.low, range.high,
                              event.value));
    }
    if (positions.emplace(cell, positions.size()).second) table.cells.push_back(cell);
    table.waits.push_back(time - std::exchange(last, time));
    table.targets.push_back(positions[cell]);
    table.values.push_back(event.value);
  }
  if (stimulus.every) table.waits.push_back(whole_time_units(sources, clock, *stimulus.every));
  return table;
}

StimulusSpan span_of(const Sources& sources, const StimulusSpec& stimulus, const Timetable& table) {
  const std::int64_t first = table.waits.front();
  StimulusSpan span{
      .first = first,
      .unused = diagnose(
          sources, stimulus.origin, Code::unused_stimulus,
          fmt::format("this stimulus never happens, since the run ends before time unit {}", first))};
  for (const std::int32_t target : table.targets) span.targets.push_back(table.cells[target]);
  if (!stimulus.every) {
    span.last = std::accumulate(table.waits.begin(), table.waits.end(), std::int64_t{0});
  } else if (stimulus.count) {
    span.last = first + std::int64_t{*stimulus.count - 1} * table.waits.back();
  }
  return span;
}

/// Builds the process of a stimulus. It waits for each row and then must take it, so that a row which the
/// model cannot take is a fault.
class StimulusProcess {
 public:
  StimulusProcess(NetworkEditor& editor, const std::string& name, const StimulusSpec& stimulus,
                  const Timetable& table)
      : editor_(editor), stimulus_(stimulus), table_(table), id_(editor.add_process(name, "waiting")) {}

  void build() {
    const auto rows = static_cast<std::int32_t>(table_.waits.size());
    clock_ = editor_.add_clock(id_, "since");
    row_ = editor_.add_variable(id_, "row", {0, rows - 1});
    wait_ = editor_.look_up(id_, "waits", table_.waits, row_);
    target_ = editor_.look_up(id_, "targets", table_.targets, row_);
    value_ = editor_.look_up(id_, "values", table_.values, row_);
    editor_.network.processes[id_].locations[waiting].invariant = bound(BinaryOp::less_equal);
    if (!stimulus_.every) {
      add_counted_edges(row_, rows, {});
    } else if (const ExprId repeats = editor_.assign(row_, editor_.literal(1)); stimulus_.count) {
      add_counted_edges(editor_.add_variable(id_, "made", {0, *stimulus_.count - 1}), *stimulus_.count,
                        repeats);
    } else {
      add_edges(waiting, {}, repeats);
    }
    editor_.network.complete(id_, waiting, std::move(edges_));
  }

 private:
  static constexpr LocationId waiting{0};

  ExprId bound(BinaryOp relation) {
    return editor_.add(ClockBound{{editor_.network.place_of(clock_)}, relation, wait_});
  }

  void add_counted_edges(CellId counter, std::int32_t count, ExprId update) {
    const LocationId done =
        editor_.network.processes[id_].locations.add({.name = "done", .origin = editor_.origin});
    if (count == 1) return add_edges(done, {}, {});
    const ExprId counts =
        editor_.add(Assign{editor_.network.place_of(counter), editor_.literal(1), BinaryOp::add});
    add_edges(waiting, editor_.compare(editor_.load(counter), BinaryOp::less, count - 1),
              editor_.join(counts, BinaryOp::comma, update));
    add_edges(done, editor_.compare(editor_.load(counter), BinaryOp::equal, count - 1), {});
  }

  /// Adds one edge for each channel or variable of the stimulus.
  void add_edges(LocationId target, ExprId condition, ExprId update) {
    for (std::int32_t position = 0; position < std::ssize(table_.cells); ++position) {
      const CellId cell = table_.cells[position];
      const ExprId is_next =
          table_.cells.size() == 1 ? ExprId{} : editor_.compare(target_, BinaryOp::equal, position);
      Edge edge{.source = waiting,
                .target = target,
                .guard = editor_.join(editor_.join(condition, BinaryOp::logical_and, is_next),
                                      BinaryOp::logical_and, bound(BinaryOp::greater_equal)),
                .update = editor_.join(editor_.assign(clock_, editor_.literal(0)), BinaryOp::comma, update),
                .number = static_cast<std::int32_t>(edges_.size()),
                .origin = editor_.origin};
      if (editor_.network.is_variable(cell)) {
        edge.update = editor_.join(editor_.assign(cell, value_), BinaryOp::comma, edge.update);
      } else {
        edge.sync = {editor_.network.place_of(cell), true};
      }
      edge.conditions = 1 + (condition ? 1 : 0) + (is_next ? 1 : 0) + (edge.sync ? 1 : 0);
      edges_.push_back(std::move(edge));
    }
  }

  NetworkEditor& editor_;
  const StimulusSpec& stimulus_;
  const Timetable& table_;
  ProcessId id_;
  CellId clock_, row_;
  ExprId wait_, target_, value_;
  std::vector<Edge> edges_;
};

}  // namespace

std::vector<StimulusSpan> wire_stimuli(const Sources& sources, const Scenario& scenario, Network& network,
                                       Settings& settings) {
  if (scenario.stimuli.empty()) return {};
  NetworkEditor editor(sources, network, settings);
  std::vector<StimulusSpan> spans;
  for (const StimulusSpec& stimulus : scenario.stimuli) {
    editor.origin = stimulus.origin;
    const Timetable table = timetable_of(sources, scenario.clock, editor, stimulus);
    StimulusProcess(editor, fmt::format("Stimulus{}", spans.size() + 1), stimulus, table).build();
    spans.push_back(span_of(sources, stimulus, table));
  }
  return spans;
}

}  // namespace taemu
