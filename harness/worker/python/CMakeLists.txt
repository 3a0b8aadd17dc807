# The package lies among the helpers, where it and the library find each other. Users import it
# through a link.
set(LOCKSTEP_INSTALL_PYTHONDIR lib/python3/dist-packages CACHE STRING
    "Where `import lockstep` is installed, below the prefix")

lockstep_helper_file(lockstep_python.py)
set(sources ${PROJECT_SOURCE_DIR}/python)
file(GLOB_RECURSE modules RELATIVE ${sources} CONFIGURE_DEPENDS
     ${sources}/lockstep/*.py ${sources}/lockstep/py.typed)
set(copies ${modules})
list(TRANSFORM copies PREPEND ${PROJECT_BINARY_DIR}/${LOCKSTEP_HELPERS}/)
foreach(module copy IN ZIP_LISTS modules copies)
  add_custom_command(OUTPUT ${copy} DEPENDS ${sources}/${module}
                     COMMAND ${CMAKE_COMMAND} -E copy ${sources}/${module} ${copy} VERBATIM)
endforeach()
add_custom_target(lockstep_python_package DEPENDS ${copies})
add_dependencies(lockstep_helpers lockstep_python_package)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python)
file(CREATE_LINK ../${LOCKSTEP_HELPERS}/lockstep ${PROJECT_BINARY_DIR}/python/lockstep SYMBOLIC)

if(LOCKSTEP_INSTALL)
  install(DIRECTORY ${sources}/lockstep DESTINATION ${CMAKE_INSTALL_LIBDIR}/${LOCKSTEP_HELPERS}
          PATTERN __pycache__ EXCLUDE)
  cmake_path(ABSOLUTE_PATH LOCKSTEP_INSTALL_PYTHONDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
             OUTPUT_VARIABLE import_folder)
  file(RELATIVE_PATH package ${import_folder}
       ${CMAKE_INSTALL_FULL_LIBDIR}/${LOCKSTEP_HELPERS}/lockstep)
  file(CREATE_LINK ${package} ${CMAKE_CURRENT_BINARY_DIR}/lockstep SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lockstep DESTINATION ${LOCKSTEP_INSTALL_PYTHONDIR})
endif()
