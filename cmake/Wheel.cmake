# What `pip install .` packs: the package, with the library and its helpers inside it.
set(only_for_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
install(DIRECTORY python/lockstep DESTINATION . ${only_for_wheel} PATTERN __pycache__ EXCLUDE)
install(PROGRAMS $<TARGET_FILE:lockstep> RENAME $<TARGET_SONAME_FILE_NAME:lockstep>
        DESTINATION lockstep/native ${only_for_wheel})
install(DIRECTORY ${PROJECT_BINARY_DIR}/${LOCKSTEP_HELPERS} DESTINATION lockstep/native
        USE_SOURCE_PERMISSIONS ${only_for_wheel} PATTERN __pycache__ EXCLUDE)
