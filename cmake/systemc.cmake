# Makes the target PkgConfig::SystemC.
find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)

# SystemC links only with code that names the C++ standard it was built for, and a symbol tells which.
list(GET SystemC_LINK_LIBRARIES 0 systemc_library)
file(STRINGS ${systemc_library} systemc_api REGEX "sc_api_version_[0-9_]+cxx[0-9]+L" LIMIT_COUNT 1)
if(systemc_api MATCHES "cxx([0-9]+L)")
  target_compile_definitions(PkgConfig::SystemC INTERFACE SC_CPLUSPLUS=${CMAKE_MATCH_1})
endif()
