# The Debian packages, one for each install component. simavr is GPL, so its plug-in stays out of the main one.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The taemu authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "cycle-exact emulator of FPGA testers built from timed automata")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_TAEMU_PACKAGE_NAME taemu)
set(CPACK_DEBIAN_TAEMU_DESCRIPTION [[
taemu runs a network of UPPAAL timed automata as the hardware tester that it
would become. It writes waveforms and reports, checks the outcome with its own
model checker, and exports the tester as Verilog or VHDL.]])
# apt installs what is recommended, so compilers are only suggested.
set(CPACK_DEBIAN_TAEMU_PACKAGE_RECOMMENDS "graphviz, gtkwave")
string(JOIN ", " CPACK_DEBIAN_TAEMU_PACKAGE_SUGGESTS
  taemu-avr g++ make verilator iverilog ghdl octave yosys nextpnr-ice40 cmake pkg-config libsystemc-dev slurm-client
  sigrok-cli unzip fpga-icestorm fpga-icestorm-chipdb openfpgaloader)

set(CPACK_DEBIAN_TAEMU_AVR_PACKAGE_NAME taemu-avr)
set(CPACK_DEBIAN_TAEMU_AVR_DESCRIPTION [[
This plug-in runs AVR firmware against the tester. It links simavr, and is
therefore under the GNU General Public License, version 3 or later.]])
set(CPACK_DEBIAN_TAEMU_AVR_PACKAGE_DEPENDS "taemu (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_TAEMU_AVR_PACKAGE_RECOMMENDS "gcc-avr, avr-libc, arduino-core-avr")

include(CPack)
