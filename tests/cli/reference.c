/* The last rows of whole runs, against values that were computed without pendula. */
#include "base/array.h"
#include "base/text.h"
#include "support/shell.h"

typedef struct {
    const char *column;
    double value;
} Expected;

static void check_run(const char *model, const char *arguments, double within,
                      const Expected *expected, size_t count)
{
    const char *csv = shell_ok("pendula run '%s' %s --every 1000", model, arguments);
    for (size_t i = 0; i < count; i++)
        test_near(csv_last(csv, expected[i].column), expected[i].value, within, expected[i].column,
                  __FILE__, __LINE__);
}

#define REFERENCE(name, model, arguments, within, ...)                                             \
    TEST(reference_##name)                                                                         \
    {                                                                                              \
        static const Expected expected[] = {__VA_ARGS__};                                          \
        check_run(model, arguments, within, expected, ARRAY_LENGTH(expected));                     \
    }

static const char *fixture_path(const char *name)
{
    return test_source_path(test_format("tests/fixtures/%s", name));
}

/* Unit masses on links of 0.3 m, each at 1 rad. */
static const char *chain(int links)
{
    Text text = {0};
    text_append(&text, "let mass0 = (0, 0)\n");
    for (int i = 1; i <= links; i++) {
        text_format(&text, "angle theta%d = 1\n", i);
        text_format(&text, "let mass%d = mass%d + rotate((0, -0.3), theta%d)\n", i, i - 1, i);
        text_format(&text, "kinetic (mass%d'.x^2 + mass%d'.y^2)/2\n", i, i);
        text_format(&text, "potential 9.81*mass%d.y\n", i);
    }
    test_write_file("chain.model", text_string(&text));
    text_free(&text);
    return "chain.model";
}

/* Lagrangian by SymPy, SciPy DOP853. */
REFERENCE(cart_spring_as_it_comes, "cart-spring", "--time 10", 1e-07, {"x", -0.852749654347507},
          {"theta", -0.201032242996155}, {"x_dot", -0.447467982920828},
          {"theta_dot", 1.45510258971222}, {"energy", 2.99999999999997},
          {"tension", 12.2624909730406}, {"normal", 21.8255364307841})

REFERENCE(cart_spring_damped, "cart-spring",
          "M=2.5 m=0.7 R=1.3 k=11 d=0.4 b=0.15 x=-0.5 theta=2.2 theta_dot=1 --time 8", 1e-07,
          {"x", 0.338848773890284}, {"theta", -0.0299649658648474}, {"x_dot", 1.24566622886581},
          {"theta_dot", -2.63906785397572}, {"energy", 4.24762293593751},
          {"tension", 13.1604659452993}, {"normal", 37.6704348003131})

REFERENCE(pendulum_damped_from_near_the_top, "pendulum", "m=0.4 l=0.7 b=0.3 theta=170deg --time 10",
          1e-07, {"theta", 0.497253819466837}, {"theta_dot", -0.681264359566196},
          {"energy", 0.378132776724363})

/* One exact period, 4 K(sin^2(theta/2)) sqrt(l/g). */
REFERENCE(pendulum_returns_after_one_exact_period, "pendulum", "theta=3 --time 5.158066754267863",
          1e-07, {"theta", 3.0}, {"theta_dot", 0.0})

/* Lagrangian by SymPy, SciPy DOP853. */
REFERENCE(double_as_it_comes, "double", "--time 5", 1e-07, {"theta1", -1.41070668894274},
          {"theta2", -4.04171687887523}, {"theta1_dot", -1.98414730603086},
          {"theta2_dot", -5.42952562539262}, {"energy", 41.6772013995816})

REFERENCE(
    double_damped_and_driven, "double",
    "m1=1.7 m2=0.6 l1=0.8 l2=1.1 b1=0.05 b2=0.02 tau1=0.3 tau2=-0.2 theta1=1 theta2=-2 --time 5",
    1e-07, {"theta1", 0.347522972868524}, {"theta2", -1.25329038015383},
    {"theta1_dot", 2.28493807978341}, {"theta2_dot", -2.89578234865198},
    {"energy", 12.5237312645771})

REFERENCE(spring_pendulum_as_it_comes, "spring-pendulum", "--time 10", 1e-07,
          {"theta", 0.250969543555259}, {"x", 0.325309363285038}, {"theta_dot", 0.938411316722946},
          {"x_dot", -1.00230799062735}, {"energy", 1.68303308142651})

REFERENCE(spring_pendulum_damped, "spring-pendulum",
          "m=0.6 l0=0.8 k=22 b=0.2 c=0.35 theta=1.2 --time 8", 1e-07,
          {"theta", -0.0721958294160217}, {"x", 0.368065521296118},
          {"theta_dot", -1.05509957085497}, {"x_dot", -0.0827560860987982},
          {"energy", 0.586773320369645})

REFERENCE(furuta_as_it_comes, "furuta", "--time 5", 1e-07, {"theta1", -0.0111867110396335},
          {"theta2", 2.3136771201209}, {"theta1_dot", -0.230093649840758},
          {"theta2_dot", -4.21516245095824}, {"energy", 0.196128329440535})

REFERENCE(furuta_damped_and_driven, "furuta",
          "J2=0.00386 b1=1e-4 b2=2.8e-4 'tau=0.05*sin(3*t)' theta1_dot=2 --time 5", 1e-07,
          {"theta1", 11.6810145825471}, {"theta2", -1.79609554715351},
          {"theta1_dot", 2.43091654670057}, {"theta2_dot", -4.7863150435515},
          {"energy", 0.330062997889921})

REFERENCE(cartpole_as_it_comes, "cartpole", "--time 10", 1e-07, {"x", 0.158996976569451},
          {"theta", -0.735377320368665}, {"x_dot", 0.106503891482128},
          {"theta_dot", -1.24468920523417}, {"energy", 0.430992371483962},
          {"tension", 2.12758665415309}, {"normal", 11.3877707630885})

REFERENCE(cartpole_under_feedback, "cartpole",
          "m1=2 m2=0.5 l=0.8 J=0.1 d=0.3 b=0.02 'F=3*cos(2*t) - 4*x - x_dot' --time 8", 1e-07,
          {"x", 0.173124942240652}, {"theta", 0.757954471115041}, {"x_dot", -0.312589235947185},
          {"theta_dot", -0.603377587858385}, {"energy", 1.32760383692861},
          {"tension", 3.88749296846517}, {"normal", 22.9719994949304})

/* The textbook method, step by step, on (q, q'). */
REFERENCE(cartpole_by_euler, "cartpole", "--method euler --dt 0.01 --time 2", 1e-10,
          {"x", 0.17617016387732}, {"theta", -0.958020675995238}, {"x_dot", 0.06511203253973},
          {"theta_dot", -0.973460476628786}, {"energy", 0.658004508597803},
          {"tension", 1.5280118191873}, {"normal", 10.688821186945})

REFERENCE(cartpole_by_heun, "cartpole", "--method heun --dt 0.01 --time 2", 1e-10,
          {"x", 0.163011977305089}, {"theta", -0.783629121631506}, {"x_dot", 0.0198070045663195},
          {"theta_dot", -0.242275588453246}, {"energy", 0.431099575928594},
          {"tension", 1.8212735578565}, {"normal", 11.100111100519})

REFERENCE(cartpole_by_rk4, "cartpole", "--method rk4 --dt 0.01 --time 2", 1e-10,
          {"x", 0.163014425457266}, {"theta", -0.783389350833809}, {"x_dot", 0.0205161923778966},
          {"theta_dot", -0.250953491102287}, {"energy", 0.430992355272984},
          {"tension", 1.82237940510367}, {"normal", 11.101202823196})

/* Lagrangian by SymPy, SciPy DOP853. */
REFERENCE(spherical_pendulum, fixture_path("reference/conical.model"), "--time 10", 1e-07,
          {"theta", 0.484840888619039}, {"phi", 38.3653127184454}, {"theta_dot", -1.4308610966981},
          {"phi_dot", 6.51944275759379}, {"energy", -3.33395852106355})

REFERENCE(shaken_pivot, fixture_path("reference/shaken.model"), "--time 2", 1e-07,
          {"theta", 3.36022164374758}, {"theta_dot", 3.24383190260449},
          {"energy", -2.37639325942299})

REFERENCE(relativistic_charge, fixture_path("reference/crossed.model"), "--time 10", 1e-07,
          {"x", -0.359173060928852}, {"y", -1.62483416336421}, {"x_dot", 0.265454034033583},
          {"y_dot", 0.457286894493407}, {"energy", 1.25})

REFERENCE(chain_of_three, chain(3), "--time 3", 1e-07, {"theta1", -0.293275143871207},
          {"theta2", -0.502582683875689}, {"theta3", -0.941825767232318},
          {"theta1_dot", 1.97360561487244}, {"theta2_dot", 4.22187650341913},
          {"theta3_dot", 3.44165157138608}, {"energy", -9.54065811701962})

REFERENCE(chain_of_ten, chain(10), "--time 1", 1e-07, {"theta1", -0.272817262629292},
          {"theta2", -0.291291185479361}, {"theta3", -0.32475161541378},
          {"theta4", -0.341541946370529}, {"theta5", -0.405159291728738},
          {"theta6", -0.433905530131826}, {"theta7", -0.55783250598878},
          {"theta8", -0.650344002010745}, {"theta9", -0.978683406350202},
          {"theta10", -1.51682652597516}, {"theta1_dot", -1.11474598359898},
          {"theta2_dot", -1.4987145552776}, {"theta3_dot", -1.23554237952432},
          {"theta4_dot", -1.74238673500375}, {"theta5_dot", -1.74984347484686},
          {"theta6_dot", -1.83864807893924}, {"theta7_dot", -2.8412443403353},
          {"theta8_dot", -2.31117533946884}, {"theta9_dot", -5.45717989629552},
          {"theta10_dot", -0.936906687880208}, {"energy", -87.4560327393465})

/* Force balance, 7 stick or slip switches. */
REFERENCE(cart_sticks_and_slips_seven_times, "cartpole", "mu_s=0.15 mu_k=0.1 theta=1.5 --time 4",
          1e-06, {"x", -0.0730088400987829}, {"theta", -0.315596193671818},
          {"x_dot", -2.77158430552152e-16}, {"theta_dot", 3.09106721311247},
          {"normal", 13.8318985783647})

/* Force balance, 1 stick or slip switches. */
REFERENCE(cart_breaks_loose_under_a_rising_force, "cartpole",
          "mu_s=0.4 mu_k=0.3 theta=0 'F=2*t' --time 4", 1e-06, {"x", 1.83755886835947},
          {"theta", -0.239731342066029}, {"x_dot", 3.08744507415055},
          {"theta_dot", -0.477676189884942}, {"normal", 12.8555151636982})

/* Force balance, 2 stick or slip switches. */
REFERENCE(cart_slides_while_its_load_changes_sign, "cartpole",
          "mu_s=0.2 mu_k=0.2 m2=1 theta=0 theta_dot=14 x_dot=3 --time 1.5", 1e-06,
          {"x", 6.58727052737597}, {"theta", 17.1248227205696}, {"x_dot", 3.05039011991586},
          {"theta_dot", 9.21710307514079}, {"normal", 6.73467826932839})

/* Pushed below mu_s N: no creep. */
REFERENCE(cart_below_static_friction_never_creeps, "cartpole",
          "mu_s=0.5 mu_k=0.4 theta=0 F=5.7 --time 100", 0, {"x", 0.0}, {"x_dot", 0.0},
          {"theta", 0.0})

/* Impulse balance, 4 impacts, the first at t=0.9934443337. */
REFERENCE(jack_bounce, "jack", "--preset bounce --time 4", 1e-06, {"jack_x", 1.33036218981076},
          {"jack_y", -2.6283624910013}, {"jack_theta", 5.79118637938544},
          {"box_x", 0.746785512407569}, {"box_y", 0.105134499640052},
          {"box_theta", 3.93043114760435}, {"jack_x_dot", 3.90638994263335},
          {"jack_y_dot", 5.80028133020888}, {"jack_theta_dot", -0.605392475739236},
          {"box_x_dot", 0.0437444022946661}, {"box_y_dot", -0.232011253208355},
          {"box_theta_dot", 0.984481661097751}, {"energy", 1716.66666666667})

/* Impulse balance, 4 impacts, the first at t=1.9087453815. */
REFERENCE(jack_shake, "jack", "--preset shake --time 4", 1e-06, {"jack_x", 13.0436256581997},
          {"jack_y", 9.32720045093009}, {"jack_theta", -8.79066266144126},
          {"box_x", 13.7486624595958}, {"box_y", 4.58784284455363}, {"box_theta", 3.91907933155971},
          {"jack_x_dot", -5.74992945586756}, {"jack_y_dot", 1.14752055708671},
          {"jack_theta_dot", -1.08946991442822}, {"box_x_dot", 5.19092804082554},
          {"box_y_dot", -2.31630830820725}, {"box_theta_dot", 0.93725495122017},
          {"energy", 3150.75985157115})

/* Impulse balance, 10 impacts, the first at t=0.5732892827. */
REFERENCE(jack_drift, "jack", "--preset drift --time 4", 1e-06, {"jack_x", 10.8646472222875},
          {"jack_y", 2.3164613173088}, {"jack_theta", -2.48846837857688},
          {"box_x", 6.76541411110851}, {"box_y", 1.90734154730764}, {"box_theta", 11.9022173162264},
          {"jack_x_dot", -10.6702118151105}, {"jack_y_dot", 12.3678899452107},
          {"jack_theta_dot", -5.33395111335066}, {"box_x_dot", 2.22680847260442},
          {"box_y_dot", 0.00528440219157034}, {"box_theta_dot", 2.94183886292502},
          {"energy", 15262.5})

/* Impulse balance, 6 impacts, the first at t=1.4906290779. */
REFERENCE(jack_shove, "jack", "--preset shove --time 4", 1e-06, {"jack_x", 4.57504580007556},
          {"jack_y", 4.38513738076804}, {"jack_theta", 5.43092307718315},
          {"box_x", 2.69281338092083}, {"box_y", 2.70040971769313},
          {"box_theta", 0.225285428429582}, {"jack_x_dot", 2.10956479713098},
          {"jack_y_dot", -4.49487876955016}, {"jack_theta_dot", -10.9538018075271},
          {"box_x_dot", 1.70524653388662}, {"box_y_dot", 1.96942427655387},
          {"box_theta_dot", 0.156232411912446}, {"energy", 669.285775990232})

/* Impulse balance, 7 impacts, the first at t=0.9789062477. */
REFERENCE(jack_tumble, "jack", "--preset tumble --time 4", 1e-06, {"jack_x", 13.8411476892152},
          {"jack_y", 7.18499128942344}, {"jack_theta", 6.17048812755475},
          {"box_x", 16.432576791279}, {"box_y", 6.74934642393774}, {"box_theta", -3.96012584682383},
          {"jack_x_dot", 10.0434867594676}, {"jack_y_dot", -13.8314537574143},
          {"jack_theta_dot", -7.21721589958515}, {"box_x_dot", 6.308820517984},
          {"box_y_dot", -0.127520209855353}, {"box_theta_dot", -0.991058926623739},
          {"energy", 4316.40810268184})

/* Impulse balance, 5 impacts, the first at t=0.8941863501. */
REFERENCE(jack_twist, "jack", "--preset twist --time 4", 1e-06, {"jack_x", 14.5605521960071},
          {"jack_y", 10.5621326910546}, {"jack_theta", -11.6539600127005},
          {"box_x", 14.4038006110073}, {"box_y", 8.6142607678725}, {"box_theta", -3.97220826186623},
          {"jack_x_dot", 0.595152796929297}, {"jack_y_dot", -7.29006181773563},
          {"jack_theta_dot", 3.52239297284125}, {"box_x_dot", 6.18675387648553},
          {"box_y_dot", 0.110824112557503}, {"box_theta_dot", -1.04542187343828},
          {"energy", 3867.73468553843})

/* Two tips at once: a head-on elastic collision of 4 kg with 100 kg, no spin. */
REFERENCE(jack_strikes_with_two_tips_at_once, "jack", "jack_theta=pi/4 box_theta_dot=0 --time 1.5",
          1e-09, {"jack_x_dot", -4.61538461538461}, {"box_x_dot", 0.384615384615385},
          {"jack_theta_dot", 0.0}, {"box_theta_dot", 0.0}, {"jack_y_dot", 0.0}, {"energy", 50.0})

/* One impact, exactly on a step boundary (t=0.8). */
REFERENCE(jack_strikes_on_a_step_boundary, "jack", "box_theta_dot=0 --method rk4 --dt 0.1 --time 1",
          1e-09, {"jack_x_dot", -4.61538461538461}, {"box_x_dot", 0.384615384615385})

/* Chatter ends at rest on two tips; the centre of mass stays put. */
REFERENCE(jack_chatters_to_rest_on_two_tips, "jack",
          "box_theta_dot=0 jack_x_dot=0 jack_theta=pi/4 e=0.5 jack_fx=40 box_fx=-40 --time 5",
          1e-06, {"jack_x", 4.12778194116678}, {"box_x", -0.165111277646671}, {"jack_x_dot", 0.0},
          {"box_x_dot", 0.0}, {"jack_theta", 0.785398163397448})

/* Infinitely many bounces end at t=1.3546. */
REFERENCE(ball_ends_infinitely_many_bounces, fixture_path("contact/drop.model"), "--time 5", 1e-08,
          {"y", 0.0}, {"y_dot", 0.0})

/* Comes to rest, then leaves the floor at t=3. */
REFERENCE(ball_rests_and_is_lifted_off, fixture_path("contact/drop.model"),
          "'lift=9.81*t/3' --time 5", 1e-06, {"y", 4.36}, {"y_dot", 6.54})
