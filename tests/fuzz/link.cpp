#include "tests/fuzz/link.hpp"

#include <stdexcept>

#include <boost/crc.hpp>

#include "runtime/hardware/board/link.hpp"

namespace taemu::testing {
namespace {

using hardware::RecordDecoder;

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

void check_samples(const hardware::Record& record, const Table<PortId, Port>& ports, std::int64_t cycles) {
  for (const PortId id : ports.ids()) {
    require(!record[id].empty() && record[id].front().from == Cycle{0}, "a pin has no value in cycle 0");
    Cycle last{-1};
    for (const auto& [from, value] : record[id]) {
      require(std::exchange(last, from) < from && from < Cycle{cycles}, "a change is out of order");
      require(ports[id].values.contains(value), "a value does not fit its pin");
    }
  }
}

std::string with_sum(std::string bytes) {
  boost::crc_32_type sum;
  sum.process_bytes(bytes.data(), bytes.size());
  for (int i = 0; i < 4; ++i) bytes += static_cast<char>(sum.checksum() >> (8 * i));
  return bytes;
}

}  // namespace

std::string read_link(const std::string& bytes) {
  if (bytes.size() < 2) return "too short";
  const auto shape = static_cast<unsigned char>(bytes[0]);
  const std::int64_t cycles = 1 + 1024 * std::int64_t{static_cast<unsigned char>(bytes[1])};
  const auto half = static_cast<std::int32_t>((std::int64_t{1} << shape % 32) - 1);
  Table<PortId, Port> ports;
  ports.add({});
  ports.add({.from_device = true, .values = {-half - 1, half}, .sync = shape / 32});
  const std::string sent = bytes.substr(2);
  hardware::find_head(sent);

  RecordDecoder at_once(ports, cycles);
  RecordDecoder bytewise(ports, cycles);
  RecordDecoder::State state = at_once.feed(sent);
  for (const char& byte : sent) bytewise.feed({&byte, 1});
  require(bytewise.feed({}) == state && bytewise.reached() == at_once.reached(),
          "the blocks of a read matter");
  // A fuzzer would not guess the checksum, and so never reach a whole record.
  RecordDecoder summed(ports, cycles);
  if (summed.feed(with_sum(sent)) == RecordDecoder::State::whole)
    check_samples(summed.take(), ports, summed.board_cycles());
  state = summed.feed({});
  if (state == RecordDecoder::State::whole) return {};
  if (state == RecordDecoder::State::open) return "cut off";
  return state == RecordDecoder::State::overflowed ? "overflowed" : "damaged";
}

}  // namespace taemu::testing
