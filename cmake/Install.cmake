# Installed files find one another by relative paths, so that the prefix can be moved.
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH library_from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH headers_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set_target_properties(lockstep_command PROPERTIES INSTALL_RPATH $ORIGIN/${library_from_command})

install(TARGETS lockstep lockstep_command EXPORT lockstep-targets)
install(DIRECTORY include/lockstep TYPE INCLUDE)
install(FILES docs/lockstep.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES harness/cli/lockstep.bash RENAME lockstep
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# The manual keeps its place beside the examples, so that its links hold.
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC FILES_MATCHING PATTERN *.md PATTERN *.json)
install(DIRECTORY examples TYPE DOC PATTERN .lockstep EXCLUDE PATTERN __pycache__ EXCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lockstep)
write_basic_package_version_file(lockstep-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT lockstep-targets NAMESPACE lockstep:: DESTINATION ${package_folder})
install(FILES cmake/lockstep-config.cmake cmake/AddCheck.cmake
              ${PROJECT_BINARY_DIR}/lockstep-config-version.cmake
        DESTINATION ${package_folder})

configure_file(cmake/lockstep.pc.in lockstep.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lockstep.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
