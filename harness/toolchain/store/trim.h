/* Keeping a cache's folder small. */
#ifndef LS_TOOLCHAIN_STORE_TRIM_H
#define LS_TOOLCHAIN_STORE_TRIM_H

#include <stdint.h>

#define LS_ONE_RUN_PREFIX "once-" /* Of a result that no other run can use. */
#define LS_CHECKSUM_SUFFIX ".sum" /* Of the file beside a result, whose time is its last use. */
#define LS_WORK_SUFFIX ".work"

/* Removes what no later run can use, and then, if the rest takes more than `limit` bytes of disk,
 * what was used longest ago. Nobody else may be using the folder. */
void ls_cache_folder_trim(const char *folder, uint64_t limit);

#endif
