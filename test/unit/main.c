/* Runs the suite of the unit test that it is linked with, each test in its own process. */
#include "unit.h"

#include <stdlib.h>

Suite *unit_suite_of(const char *name, const TTest *const tests[])
{
    Suite *suite = suite_create(name);
    TCase *all = tcase_create(name);
    for (size_t i = 0; tests[i]; i++)
        tcase_add_test(all, tests[i]);
    suite_add_tcase(suite, all);
    return suite;
}

int main(void)
{
    /* Check's own limit of 4 s is too short for a loaded machine; test/run enforces one. */
    setenv("CK_DEFAULT_TIMEOUT", "0", 0);

    SRunner *runner = srunner_create(unit_suite());
    srunner_run_all(runner, CK_ENV);
    int passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
