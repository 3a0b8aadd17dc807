# lockstep_add_check(<name> [SOURCE <file or folder>...] [TARGET <target>] [ARGS <option>...])
#
# Registers a CTest test that runs `lockstep check` in the current source folder, with the include
# paths and definitions of TARGET: by default the target called <name>, or else the current folder.
# It writes its JUnit report, cache and saved cases to lockstep-checks/<name> in the binary folder.
function(lockstep_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 check "" "TARGET" "SOURCE;ARGS")
  if(DEFINED check_UNPARSED_ARGUMENTS OR NOT (DEFINED check_SOURCE OR DEFINED check_ARGS))
    message(FATAL_ERROR "usage: lockstep_add_check(name SOURCE file... [TARGET t] [ARGS option...])")
  endif()
  if(NOT DEFINED check_TARGET AND TARGET "${name}")
    set(check_TARGET "${name}")
  endif()
  _lockstep_flags(includes -I INCLUDE_DIRECTORIES "${check_TARGET}")
  _lockstep_flags(definitions -D COMPILE_DEFINITIONS "${check_TARGET}")

  set(out "${CMAKE_CURRENT_BINARY_DIR}/lockstep-checks/${name}")
  add_test(NAME "${name}"
           COMMAND lockstep::command check "${check_SOURCE}" "${includes}" "${definitions}"
                   --out "${out}" --junit "${out}/junit.xml" "${check_ARGS}"
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
           COMMAND_EXPAND_LISTS)
  set_tests_properties("${name}" PROPERTIES LABELS lockstep
                       SKIP_REGULAR_EXPRESSION "checks?: [0-9]+ skipped. nothing was compared")
endfunction()

# A generator expression for the list of a property's items, each after the flag.
function(_lockstep_flags out flag property target)
  if(target STREQUAL "")
    get_directory_property(items ${property})
  elseif(NOT TARGET "${target}")
    message(FATAL_ERROR "lockstep_add_check: there is no target \"${target}\"; define it first")
  else()
    get_target_property(type "${target}" TYPE)
    get_target_property(imported "${target}" IMPORTED)
    if(imported OR type STREQUAL "INTERFACE_LIBRARY")
      set(property INTERFACE_${property})
    endif()
    set(items "$<TARGET_PROPERTY:${target},${property}>")
  endif()
  set(items "$<FILTER:${items},INCLUDE,.>")
  set(${out} "$<$<BOOL:${items}>:${flag}$<JOIN:${items},$<SEMICOLON>${flag}>>" PARENT_SCOPE)
endfunction()
