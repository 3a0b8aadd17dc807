/* What a job adds to a path from ls_path_python(). */
#ifndef LS_PATH_PYTHON_PATH_H
#define LS_PATH_PYTHON_PATH_H

#include <lockstep/python.h>

/* For a check of two Python functions without a C prototype: what they give is compared as it is,
 * and so are these globals of their modules. */
ls_status ls_python_path_pair(ls_path *base, const char *const *globals, ls_error *error);
/* Puts a server, which must outlive the path, in the place of its interpreter and file. Calls in
 * this process have no timeout unless the user gave one. */
ls_status ls_python_path_serve(ls_path *base, const ls_python_server *server, bool has_timeout,
                               ls_error *error);

#endif
