# For find_package(lockstep): lockstep::lockstep, lockstep::command and lockstep_add_check().
include("${CMAKE_CURRENT_LIST_DIR}/lockstep-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddCheck.cmake")
