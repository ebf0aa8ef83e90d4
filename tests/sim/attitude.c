#include "sim/attitude.h"

#include "support/setups.h"

TEST(an_orientations_parts_are_read_and_each_is_set_alone)
{
    Setup *setup = test_setup(
        "orientation R = turn(2.5, (0, 0, 1))*turn(-0.7, (0, 1, 0))*turn(0.3, (1, 0, 0))\n"
        "start spin(R) = (4, 5, 6)\nkinetic dot(spin(R), spin(R))\n",
        "");
    const Description *description = &setup->model->description;
    const double usual[ORIENTATION_PARTS] = {0.3, -0.7, 2.5, 4, 5, 6};
    for (size_t part = 0; part < ORIENTATION_PARTS; part++) {
        for (int is_set = 1; is_set >= 0; is_set--) {
            Error error;
            double value;
            assert_ok(attitude_set_start(setup, part, is_set ? "-1.2" : NULL, &value, &error),
                      &error);
            for (size_t i = 0; i < ORIENTATION_PARTS; i++)
                assert_near(attitude_read(description, setup->start, i),
                            is_set && i == part ? -1.2 : usual[i], 1e-13);
        }
    }
    setup_destroy(setup);
}
