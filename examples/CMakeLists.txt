# The examples are built as a user would build them: with the public headers and the shared library.
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

function(lockstep_example name)
  add_executable(example_${name} ${ARGN})
  lockstep_warnings(example_${name})
  lockstep_sanitizers(example_${name})
  target_link_libraries(example_${name} PRIVATE lockstep::lockstep m)
  add_test(NAME examples/${name} COMMAND example_${name})
  # Criterion exits 0 without tests, and after a leak unless the sanitizer aborts.
  set_tests_properties(examples/${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=abort_on_error=1
                       FAIL_REGULAR_EXPRESSION "Tested: 0 ")
endfunction()

lockstep_example(adhoc adhoc/variance.c)

lockstep_example(network network/network.c network/test_network.c)
target_link_libraries(example_network PRIVATE PkgConfig::CRITERION)

lockstep_example(translator translator/parse.c translator/interpret.c translator/translate.c
                 translator/paths.c translator/test_translator.c)
target_link_libraries(example_translator PRIVATE PkgConfig::CRITERION)

add_executable(example_language translator/parse.c translator/interpret.c translator/translate.c
               translator/main.c)
lockstep_warnings(example_language)
target_link_libraries(example_language PRIVATE m)
add_test(NAME examples/corpus
         COMMAND lockstep_command check ${CMAKE_CURRENT_SOURCE_DIR}/translator/corpus --exact --strict
                 --ref "exec:'$<TARGET_FILE:example_language>' run {src}"
                 --cand-build "'$<TARGET_FILE:example_language>' build {src} {out}")

add_test(NAME examples/codec
         COMMAND lockstep_command check ${CMAKE_CURRENT_SOURCE_DIR}/codec --strict --cases 300)

# Python cannot load a library that was built with the sanitizers.
if(NOT LOCKSTEP_SANITIZE)
  add_test(NAME examples/pytest COMMAND ${LOCKSTEP_PYTHON} -m pytest -q -p no:cacheprovider
           ${CMAKE_CURRENT_SOURCE_DIR}/pytest)
  set_tests_properties(examples/pytest PROPERTIES TIMEOUT 900 ENVIRONMENT
                       "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PYTHONDONTWRITEBYTECODE=1")
endif()
