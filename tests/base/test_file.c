#include "base/file.h"
#include "support/support.h"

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
