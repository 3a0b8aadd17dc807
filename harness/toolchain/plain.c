#include "toolchain/plain.h"

#include "base/error.h"

static ls_status make_assistant(ls_toolchain **out, const ls_toolchain *plain, const char *compiler,
                                ls_error *error) {
    static const char *const shared[] = {"-I", "-D", "-U", LS_INCLUDE_FLAG, NULL};
    LS_AUTO_WORDS command = {0};
    LS_TRY(ls_command_read(&command, compiler, error));
    ls_words_add_flags(&command, ls_words_list(&plain->compile), shared);
    ls_words_add_all(&command, ls_words_list(&plain->link));
    return ls_toolchain_beside(out, plain,
                               (ls_toolchain_spec){plain->language, .command = &command}, error);
}

ls_status ls_toolchain_assistant(ls_toolchain **out, const ls_toolchain *plain, ls_error *error) {
    if (plain->assistant) {
        LS_TRY(make_assistant(out, plain, plain->assistant, error));
        if (ls_toolchain_is_like_gcc(*out)) return LS_OK;
        ls_toolchain_free(LS_TAKE(*out));
    }
    return make_assistant(out, plain, "cc", error);
}
