# The library finds its helpers in this folder beside itself, in the build tree and once installed.
set(LOCKSTEP_HELPERS lockstep-helpers)

function(lockstep_warnings target)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes
                         $<$<BOOL:${LOCKSTEP_WERROR}>:-Werror>)
endfunction()

function(lockstep_sanitizers target)
  if(LOCKSTEP_SANITIZE)
    set(flags -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g1
        $<$<BOOL:${LOCKSTEP_FUZZ}>:-fsanitize=fuzzer-no-link>)
    target_compile_options(${target} PRIVATE ${flags})
    target_link_options(${target} PRIVATE ${flags})
  endif()
endfunction()

# A program that the library starts. Helpers are never sanitized: they host or watch code that is
# meant to crash.
function(lockstep_helper name)
  add_executable(${name} ${ARGN})
  lockstep_warnings(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/harness ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${LOCKSTEP_HELPERS}>)
  add_dependencies(lockstep_helpers ${name})
  if(LOCKSTEP_INSTALL)
    install(TARGETS ${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/${LOCKSTEP_HELPERS})
  endif()
endfunction()

# A file that the library needs at run time, kept with the helpers.
function(lockstep_helper_file file)
  get_filename_component(name ${file} NAME)
  configure_file(${file} ${PROJECT_BINARY_DIR}/${LOCKSTEP_HELPERS}/${name} COPYONLY)
  if(LOCKSTEP_INSTALL)
    install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/${LOCKSTEP_HELPERS})
  endif()
endfunction()
