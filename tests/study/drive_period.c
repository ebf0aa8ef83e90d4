#include "study/drive_period.h"

#include "base/number.h"
#include "support/setups.h"

static double period_of(const char *model, const char *settings)
{
    Setup *setup = test_setup(model, settings);
    const double period = drive_period(setup);
    setup_destroy(setup);
    return period;
}

TEST(a_drive_is_found_wherever_it_acts)
{
    assert_near(period_of("kapitza", "w=100"), 2 * NUMBER_PI / 100, 1e-15);
    assert_near(period_of("pendulum", "tau=cos(2*t/3+1)"), 3 * NUMBER_PI, 1e-15);
    assert_near(period_of("pendulum", "tau=if(mod(t,3)<1,1,0)"), 3, 1e-15);
    assert_near(period_of("coord y = 1\nkinetic y'^2/2\npotential y\n"
                          "contact y >= 0.1*sin(5*t), restitution = 0.5\n",
                          ""),
                2 * NUMBER_PI / 5, 1e-15);
}

TEST(several_drives_have_their_common_period)
{
    assert_near(period_of("pendulum", "tau=sin(2*t)+sin(3*t)"), 2 * NUMBER_PI, 1e-15);
    assert_near(period_of("pendulum", "tau=sin(t)+sin(sqrt(2)*t)"), 2 * NUMBER_PI, 1e-15);
}

TEST(what_does_not_repeat_or_does_not_act_is_no_drive)
{
    assert_near(period_of("double", ""), 0, 0);
    assert_near(period_of("hoop", ""), 0, 0);
    assert_near(period_of("kapitza", "a=0"), 0, 0);
    assert_near(period_of("pendulum", "tau=sin(t^2)"), 0, 0);
}
