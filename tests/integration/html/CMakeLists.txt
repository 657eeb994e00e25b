# One process runs all files, so that each browser starts once.
taemu_script_test(Html "html_test;explanation_test;pins_test")
