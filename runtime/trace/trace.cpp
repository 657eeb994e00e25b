#include "runtime/trace/trace.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "runtime/trace/layout.hpp"
#include "runtime/trace/output_file.hpp"
#include "runtime/trace/timescale.hpp"
#include "runtime/trace/vcd.hpp"
#include "runtime/trace/view.hpp"

namespace taemu {
namespace {

/// The view opens wide enough for this many of the ticks in which something fires.
constexpr int active_ticks_in_view = 10;

Timescale timescale_for(const TraceOptions& options) {
  const std::optional<Timescale> scale = Timescale::of(options.frequency);
  if (!scale)
    throw TraceRefusal(fmt::format("no VCD timescale can show a clock of {} Hz", options.frequency));
  const std::int64_t ticks = scale->last_cycle().count / options.divider;
  if (options.to.count > ticks) {
    throw TraceRefusal(
        fmt::format("at {} Hz, a VCD's 64-bit time stamps end after {} ticks; the trace needs {}",
                    options.frequency, ticks, options.to.count));
  }
  return *scale;
}

/// Returns true if it took `clk` out of the layout.
bool drop_clock_if_large(Layout& layout, const TraceOptions& options) {
  const auto names_clock = [](const std::string& pattern) {
    return pattern == "clk" || pattern == "tester.clk";
  };
  if ((options.to - options.from) * options.divider <= max_clocked_cycles) return false;
  if (std::any_of(options.signals.begin(), options.signals.end(), names_clock)) return false;
  return std::erase(layout.waveform.scopes.front().signals, layout.clk) > 0;
}

std::filesystem::path path_of(const TraceOptions& options, const char* extension) {
  return options.folder / (options.name + extension);
}

/// What a process's handshakes follow from. An `ack` takes its channel from the request.
struct Requests {
  std::vector<Request> requests;
  EdgeId acknowledged;
  std::vector<SignalId> high;
};

}  // namespace

/// Collects the values of one cycle, and writes them when the next begins.
struct Trace::Writer {
  const Network& network;
  TraceOptions options;
  Timescale scale;
  Layout layout;
  bool drops_clock = drop_clock_if_large(layout, options);
  VcdWriter vcd{path_of(options, ".vcd"), layout.waveform, scale.text()};

  std::optional<Cycle> first;
  Cycle cycle;  // the one that is being collected
  Tick now;
  Table<CellId, Content> clocks{network.cells.size()};
  bool clocks_changed = false;
  Table<ProcessId, Requests> handshakes{network.processes.size()};
  std::vector<ProcessId> handshakes_changed;
  int active_ticks = 0;
  std::optional<Tick> last_active;

  void advance(Cycle next) {
    if (!first) first = cycle = next;
    if (next <= cycle) return;
    if (clocks_changed) show_clocks();
    for (const ProcessId process : handshakes_changed) show_handshakes(process);
    handshakes_changed.clear();

    if (!vcd.declares(layout.clk)) {
      vcd.commit(scale.rise(cycle));
      cycle = next;
    }
    for (; cycle < next; cycle = cycle + 1) {
      vcd.set(layout.clk, 1);
      vcd.commit(scale.rise(cycle));
      vcd.set(layout.clk, 0);
      vcd.commit(scale.fall(cycle));
    }
  }

  void show_clocks() {
    clocks_changed = false;
    for (const Layout::Clock& clock : layout.clocks) {
      const std::int64_t ticks = clocks[clock.cell].clock_at(instant_of(now)) / instants_per_tick;
      vcd.set(layout.cells[clock.cell], std::min(ticks, clock.saturation.value_or(ticks)));
    }
  }

  void show_handshakes(ProcessId process) {
    Requests& wires = handshakes[process];
    for (const SignalId signal : wires.high) vcd.set(signal, 0);
    wires.high.clear();
    const auto& ports = layout.processes[process].ports;
    for (const Request& request : wires.requests) {
      const auto port = ports.find(Layout::Port::of(network, network.edges[request.edge], request.channel));
      if (port == ports.end()) continue;  // a bad index names no channel
      wires.high.push_back(port->second.req);
      if (request.edge == wires.acknowledged) wires.high.push_back(port->second.ack);
    }
    for (const SignalId signal : wires.high) vcd.set(signal, 1);

    if (wires.acknowledged && last_active != now && active_ticks < active_ticks_in_view) {
      last_active = now;
      ++active_ticks;
    }
  }

  /// The first activity in the window; or if the marker lies past that, as long a time around the marker.
  Viewport viewport(std::optional<Cycle> marker) const {
    const Cycle begin = first.value_or(cycle);
    const std::int64_t active = last_active ? (last_active->count + 1) * options.divider - begin.count : 0;
    const std::int64_t length = std::min(std::max(active + active / 8, 4 * options.divider), cycle - begin);
    if (marker && (*marker < begin || *marker > cycle)) marker.reset();
    Cycle start = begin;
    if (marker && *marker - begin > length - length / 16) {
      start = std::clamp(*marker - (length - length / 4), begin, cycle - length);
    }
    const auto time = [&](Cycle at) { return scale.rise(at) * scale.multiplier(); };
    return {.start = time(start),
            .length = time({std::max<std::int64_t>(length, 1)}),
            .marker = marker ? std::optional(time(*marker)) : std::nullopt};
  }
};

Trace::Trace(const Network& network, const Settings& settings, std::span<const Query> queries,
             std::span<const std::string> names, const TraceOptions& options)
    : writer_(new Writer{network, options, timescale_for(options),
                         lay_out(network, settings, queries, names, options.signals)}) {
  // A first view, so that the trace opens even if the run never gets to `finish`.
  write_view({});
}

Trace::~Trace() = default;

void Trace::finish(std::optional<Cycle> marker) {
  writer_->vcd.close();
  write_view(marker);
}

void Trace::write_view(std::optional<Cycle> marker) const {
  OutputFile view(view_path());
  view.write(gtkwave_view(writer_->layout.waveform, writer_->options.name, writer_->viewport(marker)));
  view.close();
}

std::vector<std::string> Trace::omissions() const {
  std::vector<std::string> notes;
  if (writer_->drops_clock)
    notes.emplace_back("the trace is too long for the base clock; name clk in trace.signals to keep it");
  for (const std::string& name : writer_->layout.left_out) {
    notes.push_back(
        fmt::format("`{}` has more than {} elements, so it is traced only if trace.signals names it", name,
                    max_traced_cells));
  }
  return notes;
}

std::filesystem::path Trace::vcd_path() const { return path_of(writer_->options, ".vcd"); }

std::filesystem::path Trace::view_path() const { return path_of(writer_->options, ".gtkw"); }

void Trace::at(Cycle cycle) { writer_->advance(cycle); }

void Trace::end(Cycle cycle) {
  writer_->advance(cycle);
  writer_->vcd.extend(writer_->scale.rise(cycle));
}

void Trace::divider(bool tick, Stage stage) {
  writer_->vcd.set(writer_->layout.tick, tick);
  writer_->vcd.set(writer_->layout.stage, static_cast<std::int64_t>(stage));
}

void Trace::timer(Tick now) {
  writer_->now = now;
  writer_->clocks_changed = true;
  writer_->vcd.set(writer_->layout.now, now.count);
}

void Trace::faults(FaultFlags flags) {
  writer_->vcd.set(writer_->layout.overrun, flags.overrun);
  writer_->vcd.set(writer_->layout.timelock, flags.timelock);
  writer_->vcd.set(writer_->layout.evaluation, flags.evaluation);
}

void Trace::cell(CellId cell, Content content) {
  if (writer_->network.is_clock(cell)) {
    writer_->clocks[cell] = content;
    writer_->clocks_changed = true;
  } else if (const SignalId signal = writer_->layout.cells[cell]) {
    writer_->vcd.set(signal, content.value);
  }
}

void Trace::comparator(ComparatorId comparator, bool high) {
  writer_->vcd.set(writer_->layout.comparators[comparator], high);
}

void Trace::req(ProcessId process, std::span<const Request> requests) {
  writer_->handshakes[process].requests.assign(requests.begin(), requests.end());
  writer_->handshakes_changed.push_back(process);
}

void Trace::ack(ProcessId process, EdgeId edge) {
  writer_->handshakes[process].acknowledged = edge;
  writer_->handshakes_changed.push_back(process);
}

void Trace::offer(ProcessId process, Offer offer) {
  const Layout::ProcessSignals& signals = writer_->layout.processes[process];
  if (!signals.offer) return;
  const EdgeId first = writer_->network.processes[process].edges.first;
  writer_->vcd.set(signals.offer, offer.edge ? 1 + offer.edge.index - first.index : 0);
  writer_->vcd.set(signals.fate, static_cast<std::int64_t>(offer.fate));
  writer_->vcd.set(signals.rival, offer.rival ? 1 + offer.rival.index : 0);
}

void Trace::monitor(std::size_t query, bool high) { writer_->vcd.set(writer_->layout.monitors[query], high); }

}  // namespace taemu
