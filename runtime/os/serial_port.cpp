#include "runtime/os/serial_port.hpp"

#include <array>
#include <cstdlib>
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <system_error>
#include <termios.h>
#include <unistd.h>

namespace taemu::os {
namespace {

constexpr int terminal_flags = O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC;

void check_terminal(bool succeeded, const char* problem) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), problem);
}

bool may_retry() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

Terminal::Terminal(int descriptor) : descriptor_(descriptor) {
  check_terminal(descriptor >= 0, "it cannot be opened");
}

Terminal::~Terminal() { close(descriptor_); }

std::string Terminal::read(std::chrono::milliseconds patience) const {
  pollfd wanted{descriptor_, POLLIN, 0};
  if (poll(&wanted, 1, static_cast<int>(patience.count())) <= 0) return {};
  std::array<char, 1 << 12> block{};
  const ssize_t count = ::read(descriptor_, block.data(), block.size());
  if (count == 0) errno = ENODEV;
  check_terminal(count > 0 || may_retry(), "it cannot be read");
  return {block.data(), count < 0 ? 0 : static_cast<std::size_t>(count)};
}

std::size_t Terminal::write(std::string_view bytes) const {
  const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
  check_terminal(count >= 0 || may_retry(), "it cannot be written");
  return count < 0 ? 0 : static_cast<std::size_t>(count);
}

SerialPort::SerialPort(const std::filesystem::path& device) : Terminal(open(device.c_str(), terminal_flags)) {
  termios mode{};
  check_terminal(tcgetattr(descriptor(), &mode) == 0, "it is no serial port");
  check_terminal(flock(descriptor(), LOCK_EX | LOCK_NB) == 0, "another program has it");
  cfmakeraw(&mode);
  mode.c_cflag = (mode.c_cflag | CLOCAL | CREAD) & ~(CRTSCTS | CSTOPB);
  mode.c_iflag &= ~(IXOFF | IXANY);
  check_terminal(cfsetspeed(&mode, B1000000) == 0 && tcsetattr(descriptor(), TCSAFLUSH, &mode) == 0,
                 "it cannot be set to 1 Mbaud");
}

PseudoTerminal::PseudoTerminal() : Terminal(posix_openpt(terminal_flags)) {
  std::array<char, 128> name{};
  check_terminal(grantpt(descriptor()) == 0 && unlockpt(descriptor()) == 0 &&
                     ptsname_r(descriptor(), name.data(), name.size()) == 0,
                 "cannot make a pseudo-terminal");
  device_ = name.data();
}

}  // namespace taemu::os
