# In each folder, the test_*.c files make one Criterion program, and each test_*.py is run by pytest.
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
find_program(LOCKSTEP_PYTHON python3 HINTS /usr/bin REQUIRED)

# Tests reach internal functions, which the shared library hides.
add_library(lockstep_internal STATIC $<TARGET_OBJECTS:lockstep_objects>)
target_link_libraries(lockstep_internal INTERFACE lockstep_objects)
add_dependencies(lockstep_internal lockstep_helpers)

# The tests' own code takes longer to optimise than to run, above all with sanitizers.
if(LOCKSTEP_SANITIZE)
  add_compile_options(-O0)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
lockstep_warnings(test_support)
lockstep_sanitizers(test_support)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC lockstep_internal PkgConfig::CRITERION)

# Criterion exits 0 after a leak unless the sanitizer aborts.
set(environment ASAN_OPTIONS=abort_on_error=1 LOCKSTEP_BUILD=${PROJECT_BINARY_DIR}
    LOCKSTEP_SANITIZED=$<BOOL:${LOCKSTEP_SANITIZE}> PYTHONDONTWRITEBYTECODE=1)
# These start first, so that no core is left waiting for one of them at the end.
set(longest "bisect|cases|adoption|foreign_kernels|docs|python|programs|goldens")

file(GLOB entries RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *)
foreach(folder ${entries})
  file(GLOB c_tests CONFIGURE_DEPENDS ${folder}/test_*.c)
  if(c_tests)
    add_executable(test_${folder} ${c_tests})
    lockstep_warnings(test_${folder})
    lockstep_sanitizers(test_${folder})
    target_link_libraries(test_${folder} PRIVATE test_support)
    set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_test(NAME ${folder} COMMAND test_${folder})
    set_tests_properties(${folder} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900
                         FAIL_REGULAR_EXPRESSION "Tested: 0 ")
  endif()
  file(GLOB python_tests CONFIGURE_DEPENDS ${folder}/test_*.py)
  if(LOCKSTEP_SANITIZE)
    # What these build, or start, runs outside the sanitizers or cannot link with them.
    list(FILTER python_tests EXCLUDE REGEX "/(install|docs)/test_[^/]*$")
  endif()
  foreach(python_test ${python_tests})
    get_filename_component(name ${python_test} NAME_WE)
    add_test(NAME ${folder}/${name}
             COMMAND ${LOCKSTEP_PYTHON} -m pytest -q -p no:cacheprovider ${python_test})
    set_tests_properties(${folder}/${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
    if(name MATCHES "^test_(${longest})$")
      set_tests_properties(${folder}/${name} PROPERTIES COST 60)
    endif()
  endforeach()
endforeach()

# The linker sends this program's allocations through functions that can refuse them.
target_sources(test_memory PRIVATE memory/failing.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS memory/failing.c)
file(STRINGS memory/failing.c wrapped REGEX "^WRAP")
list(TRANSFORM wrapped REPLACE "WRAP.([a-z_]+),.*" "LINKER:--wrap=\\1")
target_link_options(test_memory PRIVATE ${wrapped})

if(LOCKSTEP_FUZZ)
  add_subdirectory(fuzz)
endif()

# A test program whose failures are themselves under test.
add_executable(criterion_child report/criterion_child.c)
lockstep_warnings(criterion_child)
lockstep_sanitizers(criterion_child)
target_link_libraries(criterion_child PRIVATE lockstep::lockstep PkgConfig::CRITERION)
set_target_properties(criterion_child PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
