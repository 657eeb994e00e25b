pkg_check_modules(Unicorn REQUIRED IMPORTED_TARGET unicorn)
taemu_test(compiler
  SOURCES assembler_test.cpp expression_test.cpp
  LINK taemu_jit taemu_semantics taemu_test_support PkgConfig::Unicorn)
