taemu_test(flat SOURCES flat_test.cpp LINK taemu_flat taemu_engines taemu_test_support)
