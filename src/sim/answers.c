#include "sim/answers.h"

#include "sim/controller_run.h"
#include "sim/running.h"

bool sim_awaits_answer(const Sim *sim)
{
    return sim->control.run && sim->control.run->awaits_answer;
}

const double *sim_question(const Sim *sim, size_t *count)
{
    *count = sim->control.run->question_size;
    return sim->control.run->question;
}

const char *sim_question_name(const Sim *sim, size_t index)
{
    const Description *description = &sim->setup->model->description;
    if (index == 0)
        return "t";
    if (description->sensor_count)
        return description->outputs[description->sensors[index - 1].output].label.name;
    return description->variables[index - 1].label.name;
}

bool sim_answer(Sim *sim, Answer answer, Error *error)
{
    if (!sim_awaits_answer(sim))
        return error_set(error, ERROR_INPUT, "no answer is due");
    const size_t count = controller_actuator_count(sim->control.controller);
    if (answer.count != count)
        return error_set(error, ERROR_INPUT, "expected a number for each actuator: %zu, not %zu",
                         count, answer.count);
    ControllerRun *run = sim->control.run;
    run->awaits_answer = false;
    run->answer = answer.values;
    const bool has_ticked = sim_tick(sim, error);
    run->answer = NULL;
    return has_ticked || sim_fail(sim, error);
}
