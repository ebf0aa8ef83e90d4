/* The mass matrix is derived afresh, since the model's is arranged for speed, not for reading. */
#include "mechanics/hamiltonian.h"

#include "expr/calculus.h"
#include "expr/simplify.h"
#include "mechanics/solve.h"

/* Cramer's rule reads best, up to this many coordinates that are coupled. Beyond the second number
 * the text would be cut off long before its end. */
enum { MAX_CRAMER = 3, MAX_COUPLED = 40 };
enum { MAX_FACTOR_DEPTH = 6 };

typedef struct {
    Graph *graph;
    const Model *model;
    size_t size;
    SparseRow *mass;
    Expr *excess; /* p - a */
    Hamiltonian *result;
} Legendre;

/* Some coordinates that the mass matrix couples to each other alone. */
typedef struct {
    size_t members[MAX_COUPLED + 1];
    size_t count;
    Expr mass[MAX_COUPLED * MAX_COUPLED];
} MassBlock;

static Expr simplified(const Legendre *legendre, Expr expr)
{
    expr_simplify(legendre->graph, legendre->model->written, &expr, 1);
    return expr;
}

static bool gather_block(const Legendre *legendre, size_t first, bool *is_taken, MassBlock *block)
{
    block->count = 1;
    block->members[0] = first;
    is_taken[first] = true;
    for (size_t k = 0; k < block->count; k++) {
        const SparseRow row = legendre->mass[block->members[k]];
        for (size_t e = 0; e < row.count; e++) {
            if (is_taken[row.columns[e]] || expr_vanishes(legendre->graph, row.values[e]))
                continue;
            if (block->count == MAX_COUPLED)
                return false;
            is_taken[row.columns[e]] = true;
            block->members[block->count++] = row.columns[e];
        }
    }
    for (size_t i = 0; i < block->count; i++)
        for (size_t j = 0; j <= i; j++)
            block->mass[i * block->count + j] = block->mass[j * block->count + i] = simplified(
                legendre, sparse_entry(legendre->mass[block->members[i]], block->members[j]));
    return true;
}

static Expr cofactor(Graph *graph, const MassBlock *block, size_t row, size_t column)
{
    const size_t n = block->count;
    const size_t a = (row + 1) % n, b = (row + 2) % n, c = (column + 1) % n, d = (column + 2) % n;
    if (n == 1)
        return EXPR_ONE;
    if (n == 2)
        return row == column ? block->mass[a * n + c] : expr_neg(graph, block->mass[a * n + c]);
    const Expr first = expr_mul(graph, block->mass[a * n + c], block->mass[b * n + d]);
    return expr_sub(graph, first, expr_mul(graph, block->mass[a * n + d], block->mass[b * n + c]));
}

/* Factor by factor, so that each can cancel. */
static Expr divide(Graph *graph, Expr dividend, Expr divisor, int depth)
{
    const Node node = graph_node(graph, divisor);
    if (node.op != OP_MUL || depth == 0)
        return expr_div(graph, dividend, divisor);
    return divide(graph, divide(graph, dividend, node.operand[0], depth - 1), node.operand[1],
                  depth - 1);
}

/* These two give twice the block's share of H, or EXPR_NONE if its mass is or may be singular. */
static Expr invert_by_cofactors(const Legendre *legendre, const MassBlock *block)
{
    Graph *graph = legendre->graph;
    Expr determinant = EXPR_ZERO, form = EXPR_ZERO;
    for (size_t j = 0; j < block->count; j++)
        determinant =
            expr_add_product(graph, determinant, block->mass[j], cofactor(graph, block, 0, j));
    if (expr_vanishes(legendre->graph, determinant))
        return EXPR_NONE;
    determinant = simplified(legendre, determinant);
    Hamiltonian *result = legendre->result;
    if (block->count > 1) {
        result->determinants[result->determinant_count] = determinant;
        determinant = expr_symbol(graph, SYMBOL_AUXILIARY, result->determinant_count++);
    }
    for (size_t i = 0; i < block->count; i++) {
        Expr sum = EXPR_ZERO;
        for (size_t j = 0; j < block->count; j++)
            sum = expr_add_product(graph, sum, cofactor(graph, block, i, j),
                                   legendre->excess[block->members[j]]);
        result->velocities[block->members[i]] = divide(graph, sum, determinant, MAX_FACTOR_DEPTH);
        form = expr_add_product(graph, form, sum, legendre->excess[block->members[i]]);
    }
    return divide(graph, form, determinant, MAX_FACTOR_DEPTH);
}

static Expr invert_by_factors(const Legendre *legendre, MassBlock *block)
{
    Expr vector[MAX_COUPLED], form = EXPR_ZERO;
    if (legendre->model->description.constraint_count)
        return EXPR_NONE;
    for (size_t i = 0; i < block->count; i++)
        vector[i] = legendre->excess[block->members[i]];
    ldl_factor(legendre->graph, block->mass, block->count);
    ldl_solve(legendre->graph, block->mass, block->count, vector);
    for (size_t i = 0; i < block->count; i++) {
        legendre->result->velocities[block->members[i]] = vector[i];
        form =
            expr_add_product(legendre->graph, form, vector[i], legendre->excess[block->members[i]]);
    }
    return form;
}

static bool add_blocks(const Legendre *legendre, bool *is_taken, Error *error)
{
    const Description *description = &legendre->model->description;
    for (size_t i = 0; i < legendre->size; i++) {
        MassBlock block;
        if (is_taken[i])
            continue;
        if (!gather_block(legendre, i, is_taken, &block))
            return error_set(error, ERROR_INPUT,
                             "the Hamiltonian is written for at most %d coupled coordinates",
                             MAX_COUPLED);
        const Expr form = block.count <= MAX_CRAMER ? invert_by_cofactors(legendre, &block)
                                                    : invert_by_factors(legendre, &block);
        if (form == EXPR_NONE)
            return error_set(error, ERROR_INPUT,
                             "the momenta need not give the velocity of %s, since the mass matrix "
                             "may be singular; a Hamiltonian needs independent coordinates, such "
                             "as angles in place of constraints and orientations",
                             description->variables[i].label.name);
        legendre->result->value = expr_add(legendre->graph, legendre->result->value,
                                           expr_scale(legendre->graph, 0.5, form));
    }
    return true;
}

static Expr force_on(Graph *graph, const Hamiltonian *hamiltonian, Expr coordinate)
{
    Expr slope = expr_differentiate(graph, hamiltonian->value, coordinate);
    for (size_t k = 0; k < hamiltonian->determinant_count; k++) {
        const Expr inner = expr_differentiate(graph, hamiltonian->determinants[k], coordinate);
        const Expr symbol = expr_symbol(graph, SYMBOL_AUXILIARY, k);
        slope = expr_add_product(graph, slope,
                                 expr_differentiate(graph, hamiltonian->value, symbol), inner);
    }
    return expr_neg(graph, slope);
}

bool hamiltonian_derive(Graph *graph, Arena *arena, const Model *model, Hamiltonian *hamiltonian,
                        Error *error)
{
    const Description *description = &model->description;
    const size_t size = description->coordinate_count;
    if (!size)
        return error_set(error, ERROR_INPUT, "a model without coordinates has no Hamiltonian");
    *hamiltonian = (Hamiltonian){.velocities = ARENA_NEW(arena, Expr, size),
                                 .forces = ARENA_NEW(arena, Expr, size),
                                 .determinants = ARENA_NEW(arena, Expr, size)};
    const Legendre legendre = {
        graph,      model, size, ARENA_NEW(arena, SparseRow, size), ARENA_NEW(arena, Expr, size),
        hamiltonian};
    bool *is_taken = ARENA_NEW(arena, bool, size);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < size; i++) {
        if (!expr_is_affine(graph, model->momentum[i], 1U << SYMBOL_VELOCITY))
            return error_set(error, ERROR_INPUT,
                             "the momentum of %s is not linear in the velocities, so H cannot be "
                             "written in the momenta; the column 'energy' has its value",
                             description->variables[i].label.name);
    }
    expr_jacobian(graph, model->momentum, size, SYMBOL_VELOCITY, JACOBIAN_WHOLE, arena,
                  legendre.mass);
    expr_put_values(graph, model->momentum, size, SYMBOL_VELOCITY, NULL, legendre.excess);
    for (size_t i = 0; i < size; i++)
        legendre.excess[i] = expr_sub(graph, description->variables[size + i].symbol,
                                      simplified(&legendre, legendre.excess[i]));
    Expr at_rest;
    expr_put_values(graph, &description->lagrangian, 1, SYMBOL_VELOCITY, NULL, &at_rest);
    hamiltonian->value = expr_neg(graph, at_rest);
    if (!add_blocks(&legendre, is_taken, error))
        return false;
    for (size_t i = 0; i < size; i++)
        hamiltonian->forces[i] = force_on(graph, hamiltonian, description->variables[i].symbol);
    return arena->failed ? error_no_memory(error) : graph_check(graph, error);
}
