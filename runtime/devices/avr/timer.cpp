#include "runtime/devices/avr/timer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "runtime/devices/avr/refusal.hpp"
#include "runtime/devices/protocol.hpp"

namespace taemu::avr {
namespace {

// The prescalers' division factors, indexed by CS.
constexpr std::array shared_dividers{0, 1, 8, 64, 256, 1024, 0, 0};
constexpr std::array separate_dividers{0, 1, 8, 32, 64, 128, 256, 1024};
constexpr int falling_clock = 6;
constexpr int rising_clock = 7;
constexpr int noise_canceller_cycles = 4;
/// WGM lies in two registers, so a running timer may pass through a reserved mode between their writes.
constexpr int mode_change_cycles = 16;

}  // namespace

Timer::Timer(int number, const Layout& layout, Registers& registers, const Ports& ports,
             Interrupts& interrupts, const Clock& clock, const Prescalers& prescalers)
    : number_(std::to_string(number)),
      is_mega328_(layout.is_mega328),
      ports_(ports),
      clock_(clock),
      waveform_(registers.allow_field("WGM" + number_)),
      source_(registers.allow_field("CS" + number_)),
      asynchronous_(registers.allow_bit("AS" + number_)),
      powered_off_(registers.find_bit("PRTIM" + number_)),
      prescaler_(asynchronous_.exists() ? prescalers.separate : prescalers.shared),
      clock_pin_(ports.pin("T" + number_)),
      capture_pin_(ports.pin("ICP" + number_)),
      was_clock_high_(ports.is_seen_high(clock_pin_)),
      was_capture_high_(ports.is_seen_high(capture_pin_)),
      is_filtered_high_(was_capture_high_) {
  counter_.max = registers.find("TCNT" + number_) == nullptr ? 0xffff : 0xff;
  guard_access(registers);
  const Interrupt& overflow = interrupts.add("TOIE" + number_, "TOV" + number_);
  counter_.overflow_flag = overflow.flag;
  enables_.push_back(overflow.enable);
  const auto read_count = [this] {
    catch_up();
    return counter_.count;
  };
  add_number(registers, "TCNT" + number_, true, read_count, [this](int count) {
    counter_.count = count;
    counter_.is_blocked = true;
  });
  for (const char* letter : {"", "A", "B", "C"}) {
    if (interrupts.has("OCIE" + number_ + letter)) add_channel(number_ + letter, registers, interrupts);
  }
  if (counter_.max > 0xff) add_capture(registers, interrupts);
  configure();
}

void Timer::add_channel(const std::string& name, Registers& registers, Interrupts& interrupts) {
  const std::size_t index = counter_.channels.size();
  const Interrupt& match = interrupts.add("OCIE" + name, "OCF" + name);
  enables_.push_back(match.enable);
  output_pins_.push_back(ports_.pin("OC" + name));
  const Field action = output_pins_.back().exists() ? registers.allow_field("COM" + name) : Field{};
  counter_.channels.push_back({name, action, match.flag});
  const auto read = [this, index] { return counter_.channels[index].buffer; };
  add_number(registers, "OCR" + name, false, read, [this, index](int value) {
    Channel& channel = counter_.channels[index];
    // A fixed TOP masks the bits above it.
    channel.buffer = counter_.mode.top > 0 ? value & counter_.mode.top : value;
    if (!counter_.mode.is_pwm()) channel.value = channel.buffer;
  });
  registers.allow_strobe("FOC" + name, [this, index] {
    configure();
    if (!counter_.mode.is_pwm()) counter_.channels[index].act();
  });
}

void Timer::add_capture(Registers& registers, Interrupts& interrupts) {
  const std::string enable = (interrupts.has("ICIE" + number_) ? "ICIE" : "TICIE") + number_;
  counter_.capture_flag = interrupts.add(enable, "ICF" + number_).flag;
  captures_rise_ = registers.allow_bit("ICES" + number_);
  cancels_noise_ = registers.allow_bit("ICNC" + number_);
  add_number(
      registers, "ICR" + number_, true, [this] { return counter_.capture; },
      [this](int value) { counter_.capture = value; });
}

void Timer::add_number(Registers& registers, const std::string& name, bool latches,
                       const std::function<int()>& get, const std::function<void(int)>& set) {
  if (Register* whole = registers.allow(name)) {
    whole->before_read.emplace_back([whole, get] { whole->value = get(); });
    whole->after_write.emplace_back([whole, set](std::uint8_t /*old*/) { set(whole->value); });
    return;
  }
  Register* low = registers.allow(name + "L");
  Register* high = registers.allow(name + "H");
  low->before_read.emplace_back([this, low, latches, get] {
    const int value = get();
    low->value = value;
    if (latches) temporary_ = value >> 8;
  });
  high->before_read.emplace_back(
      [this, high, latches, get] { high->value = latches ? temporary_ : get() >> 8; });
  high->after_write.emplace_back([this, high](std::uint8_t /*old*/) { temporary_ = high->value; });
  low->after_write.emplace_back(
      [this, low, set](std::uint8_t /*old*/) { set(temporary_ << 8 | low->value); });
}

void Timer::guard_access(Registers& registers) {
  for (std::string name :
       split_words("TCCR# TCCR#A TCCR#B TCCR#C TCNT# TCNT#L TCNT#H OCR# OCR#A OCR#B OCR#AL OCR#AH "
                   "OCR#BL OCR#BH OCR#CL OCR#CH ICR#L ICR#H TIMSK# TIFR#")) {
    std::ranges::replace(name, '#', number_[0]);
    Register* own = registers.find(name);
    if (own == nullptr) continue;
    const auto check_power = [this, name] {
      if (is_powered_off())
        refuse_use(fmt::format("it accesses {} of timer {} while PRR has it powered off", name, number_),
                   "power it on first");
    };
    own->before_read.emplace_back(check_power);
    own->after_write.emplace_back([check_power](std::uint8_t /*old*/) { check_power(); });
  }
  if (!asynchronous_.exists()) return;
  // Where asynchronous mode is not modelled, the firmware may read nothing that depends on it.
  for (const Register* shown :
       {asynchronous_.owner, registers.find("TCNT" + number_), registers.find_bit("TOV" + number_).owner,
        registers.find("GTCCR"), registers.find("SFIOR")}) {
    if (shown == nullptr) continue;
    registers.find(shown->name)->before_read.emplace_back([this, shown] {
      if (was_asynchronous_)
        refuse_use(fmt::format("it reads {} after asynchronous mode (AS{} in ASSR)", shown->name, number_));
    });
  }
}

int Timer::divider() const {
  if (was_asynchronous_ || is_powered_off() || prescaler_.reset.is_set()) return 0;
  return (asynchronous_.exists() ? separate_dividers : shared_dividers)[source_.value()];
}

std::int64_t Timer::next() const {
  const bool filters = steady_in_ != protocol::never && clock_.io.is_running;
  const std::int64_t steady = filters ? clock_.now + steady_in_ - clock_.io.cycles : protocol::never;
  const std::int64_t period = divider();
  if (period == 0 || !prescaler_.domain.is_running) return steady;
  const std::int64_t counts =
      (counted_to_ - prescaler_.reset_in) / period + 1 + (is_changed_ ? 0 : counter_.quiet_counts());
  return std::min(steady, clock_.now + prescaler_.reset_in + counts * period - prescaler_.domain.cycles);
}

void Timer::catch_up() {
  const std::int64_t from = std::exchange(counted_to_, prescaler_.domain.cycles);
  const std::int64_t period = divider();
  if (period == 0 || from == counted_to_) return;
  std::int64_t counts = (counted_to_ - prescaler_.reset_in) / period - (from - prescaler_.reset_in) / period;
  while (counts > 0) {
    const std::int64_t quiet = is_changed_ ? 0 : std::min<std::int64_t>(counter_.quiet_counts(), counts - 1);
    counter_.skip(quiet);
    step();
    counts -= quiet + 1;
  }
}

void Timer::configure() {
  is_changed_ = true;
  counter_.mode = Mode::of(waveform_.value(), counter_.max > 0xff);
  reserved_since_ =
      counter_.mode.kind == Mode::reserved ? std::min(reserved_since_, clock_.now) : protocol::never;
  if (!counter_.mode.is_pwm()) counter_.load_buffers();
  if (!counter_.mode.has_two_slopes()) counter_.is_falling = false;
  was_asynchronous_ = was_asynchronous_ || (asynchronous_.is_set() && !is_mega328_);
  const int source = source_.value();
  if (source >= falling_clock && !asynchronous_.exists() && !clock_pin_.exists())
    refuse_use(
        fmt::format("it selects an external clock (CS = {}) in {}", source, source_.bits[0].owner->name));
  if (!was_asynchronous_) return;
  const auto is_connected = [](const Channel& channel) { return channel.action.value() != 0; };
  if (std::ranges::any_of(enables_, &Bit::is_set) || std::ranges::any_of(counter_.channels, is_connected))
    refuse_use(fmt::format("it enables an interrupt or a pin in asynchronous mode (AS{} in ASSR)", number_));
}

void Timer::sense() {
  if (!clock_.io.is_running) return;
  const bool is_clock_high = ports_.is_seen_high(clock_pin_);
  if (std::exchange(was_clock_high_, is_clock_high) != is_clock_high && !powered_off_.is_set() &&
      source_.value() == (is_clock_high ? rising_clock : falling_clock))
    step();
  sense_capture();
}

void Timer::sense_capture() {
  if (clock_.io.cycles >= steady_in_) capture(was_capture_high_);
  const bool is_high = ports_.is_seen_high(capture_pin_);
  if (std::exchange(was_capture_high_, is_high) == is_high) return;
  if (!cancels_noise_.is_set()) return capture(is_high);
  steady_in_ = clock_.io.cycles + noise_canceller_cycles;
}

void Timer::capture(bool is_high) {
  steady_in_ = protocol::never;
  if (std::exchange(is_filtered_high_, is_high) == is_high || is_high != captures_rise_.is_set()) return;
  if (counter_.mode.top == Mode::by_capture || powered_off_.is_set()) return;
  counter_.capture = counter_.count;
  counter_.capture_flag.set();
}

bool Timer::may_toggle(const Channel& channel) const {
  const Mode& mode = counter_.mode;
  if (!mode.is_pwm()) return true;
  return &channel == counter_.channels.data() &&
         (mode.top == Mode::by_compare ||
          (is_mega328_ && mode.top == Mode::by_capture && mode.kind == Mode::fast));
}

/// True if the datasheet leaves the pin to its port in a mode that cannot toggle it.
bool Timer::ignores_toggle(const Channel& channel) const {
  return is_mega328_ && (&channel == counter_.channels.data() ? counter_.mode.top > 0 : counter_.max > 0xff);
}

void Timer::drive(Overrides& overrides) const {
  for (std::size_t i = 0; i < output_pins_.size(); ++i) {
    const Channel& channel = counter_.channels[i];
    const int action = channel.action.value();
    if (action == Channel::disconnected || (action == Channel::toggle && !may_toggle(channel))) continue;
    if (overrides.has_level(output_pins_[i]))
      refuse_use(
          fmt::format("COM{} puts it on a pin that another timer drives (the modulator)", channel.name));
    overrides.set_level(output_pins_[i], channel.level);
  }
}

void Timer::check_sleep(std::string_view setting) const {
  if (asynchronous_.exists() && divider() != 0)
    refuse_use(fmt::format("it sleeps with {} while the timer counts the CPU's clock", setting),
               "stop the timer first");
}

void Timer::step() {
  // The firmware may pass through any setting between two counts.
  if (std::exchange(is_changed_, counter_.mode.kind == Mode::reserved)) check_mode();
  const Counter& it = counter_;
  if (!it.is_falling && it.mode.top > 0 && it.count > it.mode.top)
    refuse_use(fmt::format("TCNT{} is above TOP in mode {}", number_, waveform_.value()));
  counter_.step();
}

void Timer::check_mode() const {
  const auto refuse_mode = [&](const std::string& deed, std::string_view advice = {}) {
    refuse_use(
        fmt::format("{} in mode {} (WGM in {})", deed, waveform_.value(), waveform_.bits[0].owner->name),
        advice);
  };
  if (clock_.now - mode_change_cycles > reserved_since_) refuse_mode("it counts", "that mode is reserved");
  if (counter_.is_blocked && counter_.is_falling && counter_.count == 0)
    refuse_mode(fmt::format("it clears TCNT{} on the way down", number_));
  for (const Channel& channel : counter_.channels) {
    if (channel.action.value() == Channel::toggle && !may_toggle(channel) && !ignores_toggle(channel))
      refuse_mode(fmt::format("COM{} is 1 (toggle)", channel.name));
  }
}

void Timer::refuse_use(const std::string& deed, std::string_view advice) const {
  refuse("timer " + number_, deed, advice);
}

}  // namespace taemu::avr
