foreach(group Usage Batches Queries References Runs Outputs)
  taemu_script_test(CommandLine.${group} cli_test.${group})
endforeach()
taemu_script_test(CommandLine.Verifyta verifyta_test)
