#include "base/file.h"
#include "support/support.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(file, .init = enter_scratch, .fini = leave_scratch);

Test(file, a_failed_write_keeps_the_old_file_and_leaves_no_other) {
    write_text("deep/er/data", "old");
    ls_staged_file staged;
    assert_ok(ls_staged_open(&staged, "deep/er/data", &error));
    assert_ok(ls_staged_write(&staged, "new", 3, &error));
    cr_assert_eq(ls_staged_close(&staged, LS_E_FORMAT, NULL), LS_E_FORMAT);
    LS_AUTO_TEXT text = {0};
    assert_ok(ls_file_read(&text, "deep/er/data", 3, &error));
    cr_assert_str_eq(text.data, "old");
    LS_AUTO_WORDS files = {0};
    assert_ok(ls_folder_list(&files, "deep/", true, &error));
    cr_assert_eq(files.count, 1);
    cr_assert_str_eq(files.items[0], "er/data");
}

Test(file, reading_past_the_limit_is_refused) {
    write_text("data", "four");
    LS_AUTO_TEXT text = {0};
    assert_fails(ls_file_read(&text, "data", 3, &error), LS_E_LIMIT, "data");
}

Test(file, listing_is_sorted_and_leaves_hidden_files_out) {
    write_text("b", "");
    write_text("a/c", "");
    write_text(".cache/d", "");
    LS_AUTO_WORDS files = {0};
    assert_ok(ls_folder_list(&files, ".", false, &error));
    cr_assert_eq(files.count, 2);
    cr_assert_str_eq(files.items[0], "a/c");
    cr_assert_str_eq(files.items[1], "b");
}

Test(file, one_that_is_half_written_has_no_name_to_leave_behind) {
    const int probe = open(".", O_WRONLY | O_TMPFILE, 0600);
    if (probe < 0) cr_skip_test("this file system has no nameless files");
    close(probe);
    ls_staged_file staged;
    assert_ok(ls_staged_open(&staged, "data", &error));
    LS_AUTO_WORDS files = {0};
    assert_ok(ls_folder_list(&files, ".", true, &error));
    cr_assert_eq(files.count, 0);
    assert_ok(ls_staged_close(&staged, LS_OK, &error));
    write_text("data", "again");
    assert_ok(ls_folder_list(&files, ".", true, &error));
    cr_assert_eq(files.count, 1);
}

Test(file, removal_opens_locked_folders_and_follows_no_link) {
    enum { NOBODY = 65534 };
    cr_assert_eq(chmod(".", 0777), 0);
    if (geteuid() == 0 && seteuid(NOBODY) != 0) cr_skip_test("no folder is locked to root");
    write_text("kept/data", "");
    write_text("gone/locked/read-only/data", "");
    cr_assert_eq(symlink("../kept", "gone/link"), 0);
    cr_assert_eq(chmod("gone/locked/read-only", 0555) | chmod("gone/locked", 0), 0);
    assert_ok(ls_folder_remove("gone", &error));
    cr_assert(!ls_is_folder("gone"));
    cr_assert_eq(access("kept/data", F_OK), 0);
    cr_assert_eq(seteuid(getuid()), 0);
}
