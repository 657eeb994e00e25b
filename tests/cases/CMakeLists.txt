# The benchmark workloads carry answers too.
file(GLOB cases CONFIGURE_DEPENDS *.xta ../bench/*.xta)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cases})
foreach(case IN LISTS cases)
  get_filename_component(name ${case} NAME_WE)
  taemu_script_test(Case.${name} case_test.Case.runs CASE=${case})
  file(STRINGS ${case} campaigns REGEX "^// run: .*--runs")
  if(campaigns)
    taemu_script_test(Campaign.${name} case_test.Case.campaigns CASE=${case})
  endif()
endforeach()

taemu_script_test(Seeds random_test)
taemu_script_test(GearController corpus_test)
