# lockstep_add_check(<name> [SOURCE <file or folder>...] [TARGET <target>] [LINK <library>]
#                    [ARGS <option>...])
#
# Registers a CTest test that runs `lockstep check` in the current source folder, with the include
# paths and definitions of TARGET: by default that of LINK, the target called <name>, or else the
# current folder. With LINK, the candidate comes from that library as it was built.
# It writes its JUnit report, cache and saved cases to lockstep-checks/<name> in the binary folder.
function(lockstep_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 check "" "TARGET;LINK" "SOURCE;ARGS")
  if(DEFINED check_UNPARSED_ARGUMENTS OR NOT (DEFINED check_SOURCE OR DEFINED check_ARGS))
    message(FATAL_ERROR
            "usage: lockstep_add_check(name SOURCE file... [TARGET t] [LINK t] [ARGS option...])")
  endif()
  set(libraries "")
  if(DEFINED check_LINK OR "LINK" IN_LIST check_KEYWORDS_MISSING_VALUES)
    _lockstep_libraries(libraries "${check_LINK}")
  endif()
  if(NOT DEFINED check_TARGET AND DEFINED check_LINK)
    set(check_TARGET "${check_LINK}")
  elseif(NOT DEFINED check_TARGET AND TARGET "${name}")
    set(check_TARGET "${name}")
  endif()
  _lockstep_flags(includes -I INCLUDE_DIRECTORIES "${check_TARGET}")
  _lockstep_flags(definitions -D COMPILE_DEFINITIONS "${check_TARGET}")

  set(out "${CMAKE_CURRENT_BINARY_DIR}/lockstep-checks/${name}")
  # CMake 3.31 and later pass an empty list on as an empty argument, so none of these may be one.
  set(flags_and_out "$<FILTER:${includes};${definitions};--out,INCLUDE,.>")
  set(junit_and_args "${out}/junit.xml")
  if(NOT "${check_ARGS}" STREQUAL "")
    string(APPEND junit_and_args ";${check_ARGS}")
  endif()
  add_test(NAME "${name}"
           COMMAND lockstep::command check ${check_SOURCE} ${libraries} "${flags_and_out}" "${out}"
                   --junit "${junit_and_args}"
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
           COMMAND_EXPAND_LISTS)
  set_tests_properties("${name}" PROPERTIES LABELS lockstep
                       SKIP_REGULAR_EXPRESSION "checks?: [0-9]+ skipped. nothing was compared")
endfunction()

# The options that give the candidate a library, and those that the library links.
function(_lockstep_libraries out target)
  set(built "^(STATIC|SHARED|MODULE|UNKNOWN)_LIBRARY$")
  set(type "")
  if(TARGET "${target}")
    get_target_property(type "${target}" TYPE)
  endif()
  if(NOT type MATCHES "${built}")
    message(FATAL_ERROR "lockstep_add_check: LINK \"${target}\" is no static or shared library; "
                        "define it first")
  endif()
  set(options "")
  set(seen "")
  set(queue "${target}")
  while(NOT queue STREQUAL "")
    list(POP_FRONT queue item)
    string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):([^$]*)>$" "\\2" item "${item}")
    if(item IN_LIST seen)
      continue()
    endif()
    list(APPEND seen "${item}")
    if(TARGET "${item}")
      get_target_property(type "${item}" TYPE)
      if(type MATCHES "${built}")
        list(APPEND options --cand-from "$<TARGET_FILE:${item}>")
      endif()
      get_target_property(needed "${item}" INTERFACE_LINK_LIBRARIES)
      if(needed)
        list(APPEND queue ${needed})
      endif()
    elseif(IS_ABSOLUTE "${item}")
      list(APPEND options --cand-from "${item}")
    elseif(item MATCHES "^(-l)?([A-Za-z0-9_][-+.A-Za-z0-9_]*)$")
      list(APPEND options -l "${CMAKE_MATCH_2}")
    endif()
  endwhile()
  set(${out} "${options}" PARENT_SCOPE)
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
