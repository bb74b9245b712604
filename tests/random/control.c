// Branches, loops and jumps. Each keeps track of the company that its inner statements have.
#include "generator.h"

enum { MAX_REPEATS = 200, MAX_WAYS = 4, TANGLE_FUEL = 4 };

Scope inner_scope(const Generator *g, Company at_most)
{
    Scope scope = g->scope;
    scope.company = scope.company < at_most ? scope.company : at_most;
    scope.depth++;
    return scope;
}

static Target *add_target(Generator *g, Scope *scope, const char *label)
{
    Target *target = ARENA_NEW(g->arena, Target);
    *target = (Target){label, scope->company, scope->members, scope->targets};
    scope->targets = target;
    return target;
}

// A predicate on which the threads of such a company agree.
static const char *agreed_condition(Generator *g, Company company)
{
    if (company == ALONE)
        return emit(g, "<condition>");
    if (company == MEMBERS && !one_in(g, 3))
        return emit(g, "vote.sync.<any|all>.pred <+p>, <condition>, $M;");
    if (company == WHOLE_BLOCK && g->features & BARRIERS && one_in(g, 4))
        return emit(g, "bar.red.<or|and>.pred <+p>, 0, <condition>;");
    return emit(g, "<uniform_condition>");
}

static Company choose_company(Generator *g)
{
    if (!(g->features & (COLLECTIVES | BARRIERS)))
        return one_in(g, 4) ? WHOLE_BLOCK : ALONE;
    return g->features & COLLECTIVES && one_in(g, 3) ? MEMBERS : one_in(g, 2) ? WHOLE_BLOCK : ALONE;
}

void branch(Generator *g)
{
    Scope then = inner_scope(g, choose_company(g)), otherwise = then;
    const char *condition;
    if (then.company == MEMBERS && !one_in(g, 3)) {
        condition = emit(g, "<condition>");
        then.members = emit(g, "vote.sync.ballot.b32 <+r>, %s, $M;", condition);
        otherwise.members = emit(g, "xor.b32 <+r>, %s, $M;", then.members);
    } else {
        condition = agreed_condition(g, then.company);
    }
    const char *skip = new_name(g, "else"), *end = new_name(g, "endif");
    add_target(g, &then, end);
    emit(g, "@!%s bra %s;", condition, skip);
    statements(g, then);
    bool has_else = one_in(g, 2);
    if (has_else)
        emit(g, "bra %s;", end);
    place_label(g, skip);
    if (has_else)
        statements(g, otherwise);
    place_label(g, end);
}

// A counter that runs from `start` by `step` while it is below `limit`.
typedef struct Count {
    const char *start, *step, *limit;
    unsigned most_trips;
} Count;

static Count choose_count(Generator *g, bool is_uniform)
{
    Count count = {"0", "1", NULL, MAX_SHORT_TRIPS};
    if (g->scope.repeats == 1 && one_in(g, g->features & ATOMICS ? 3 : 12)) {
        // Long enough for a loop that polls memory to yield.
        count.limit = emit(g, is_uniform ? "<?<60..140>>" : "add.u32 <+r>, lane, <?<40..108>>;");
        count.most_trips = MAX_TRIPS;
    } else if (!is_uniform && one_in(g, 3)) {
        count.start = "t";
        count.step = emit(g, "<?$N>");
        count.limit = emit(g, "<?<1..%u>>", 4 * g->threads);
    } else if (is_uniform || one_in(g, 3)) {
        count.limit = emit(g, "<<?<1..5>>|and.b32 <a=+r>, <uniform>, <3|7>; $a>");
    } else {
        count.limit = emit(g, "and.b32 <+r>, <<linear>|<value>>, <3|7>;");
    }
    return count;
}

// Gives whether this thread goes on. With `members`, those that do not leave that mask.
static const char *test_count(Generator *g, const char *counter, Count count, const char *members)
{
    const char *goes_on = emit(g, "setp.lt.<u32|s32> <+p>, %s, %s;", counter, count.limit);
    if (members)
        emit(g, "vote.sync.ballot.b32 %s, %s, %s;", members, goes_on, members);
    return goes_on;
}

void loop(Generator *g)
{
    if (g->scope.repeats * MAX_SHORT_TRIPS > MAX_REPEATS)
        return;
    Scope body = inner_scope(g, choose_company(g));
    const char *thinning = NULL;
    if (body.company == MEMBERS && !one_in(g, 3))
        thinning = body.members = emit(g, "mov.u32 <+r>, $M;");
    Count count = choose_count(g, body.company != ALONE && !thinning);
    body.repeats *= count.most_trips;
    body.counter = emit(g, "mov.u32 <+r>, %s;", count.start);
    if (body.company == WHOLE_BLOCK)
        body.uniform_counter = body.counter;
    Cursor cursor = {0};
    if (g->features & MEMORY && one_in(g, 2))
        cursor = new_cursor(g, count.most_trips);

    const char *top = new_name(g, "loop"), *next = new_name(g, "continue");
    const char *end = new_name(g, "break");
    add_target(g, &body, end);
    add_target(g, &body, next);
    bool tests_first = one_in(g, 2);
    place_label(g, top);
    if (tests_first)
        emit(g, "@!%s bra %s;", test_count(g, body.counter, count, thinning), end);
    if (cursor.pointer)
        access_at_cursor(g, &cursor);
    statements(g, body);
    if (one_in(g, 3))
        statements(g, body);

    place_label(g, next);
    if (cursor.pointer)
        emit(g, "add.u64 %s, %s, %s;", cursor.pointer, cursor.pointer, cursor.step);
    emit(g, "add.u32 %s, %s, %s;", body.counter, body.counter, count.step);
    if (tests_first)
        emit(g, "bra %s;", top);
    else
        emit(g, "@%s bra %s;", test_count(g, body.counter, count, thinning), top);
    place_label(g, end);

    if (one_in(g, 2))
        emit(g, "<mov.u32 i1|add.u32 i0, i0|xor.b32 sum, sum>, %s;", body.counter);
    if (cursor.pointer && one_in(g, 2))
        access_at_cursor(g, &cursor);
}

// Blocks that jump to each other at random, which makes loops with several entries. Each jump back
// burns fuel.
void tangle(Generator *g)
{
    if (g->scope.repeats * (TANGLE_FUEL + 1) > MAX_REPEATS)
        return;
    Scope scope = inner_scope(g, choose_company(g));
    scope.repeats *= TANGLE_FUEL + 1;
    scope.counter = emit(g, "mov.u32 <+r>, <?<2..%d>>;", TANGLE_FUEL);
    const char *labels[MAX_WAYS + 1], *fuel = scope.counter;
    unsigned count = 2 + below(g, MAX_WAYS - 1);
    for (unsigned i = 0; i <= count; i++)
        labels[i] = new_name(g, "knot");
    add_target(g, &scope, labels[count]);

    const char *side_entry = labels[1 + below(g, count - 1)];
    emit(g, "@%s bra %s;", agreed_condition(g, scope.company), side_entry);
    for (unsigned i = 0; i < count; i++) {
        place_label(g, labels[i]);
        statements(g, scope);
        unsigned to = below(g, i + 1 < count ? count + 1 : i);
        const char *condition = agreed_condition(g, scope.company);
        if (to <= i)
            condition = emit(g, "setp.gt.and.s32 <a=+p>, %s, 0, <|!>%s; <@$a |>sub.u32 %s, %s, 1;",
                             fuel, condition, fuel, fuel);
        emit(g, "@%s bra %s;", condition, labels[to]);
    }
    place_label(g, labels[count]);
}

// A switch, whose cases may fall through.
void jump_table(Generator *g)
{
    Scope scope = inner_scope(g, one_in(g, 4) ? WHOLE_BLOCK : ALONE);
    const char *table = new_name(g, "table"), *end = new_name(g, "endswitch");
    add_target(g, &scope, end);
    Words cases = {0};
    for (unsigned count = 2 + below(g, MAX_WAYS - 1); count; count--) {
        const char *label = new_name(g, "case");
        WORDS_ADD(g->arena, &cases, label);
    }
    emit(g, "%s: .branchtargets %s;", table, words_join(g->arena, cases, ", "));
    emit(g, "rem.u32 <a=+r>, <%s>, %u; brx.idx $a, %s;",
         scope.company == ALONE ? "value" : "uniform", cases.count, table);
    VEC_EACH (label, &cases) {
        place_label(g, *label);
        statements(g, scope);
        if (!one_in(g, 3))
            emit(g, "bra %s;", end);
    }
    place_label(g, end);
}

// Breaks, continues or returns, through any number of levels. The whole company of the skipped code
// must go along.
void jump_out(Generator *g)
{
    const Target *chosen = NULL;
    unsigned seen = 0;
    for (const Target *target = g->scope.targets; target; target = target->outer) {
        bool is_safe = target->company == ALONE ||
                       (target->company == g->scope.company && target->members == g->scope.members);
        if (is_safe && one_in(g, ++seen))
            chosen = target;
    }
    if (chosen)
        emit(g, "@<|!>%s bra %s;", agreed_condition(g, chosen->company), chosen->label);
}

void exit_early(Generator *g)
{
    const char *condition = emit(g, "<condition>");
    if (!g->function->is_kernel || one_in(g, 2)) {
        if (g->function->is_kernel)
            store_sum(g);
        emit(g, "@%s %s;", condition, g->function->is_kernel ? "<exit|ret>" : "exit");
        return;
    }
    const char *stay = new_name(g, "stay");
    emit(g, "@!%s bra %s;", condition, stay);
    if (one_in(g, 2))
        statements(g, inner_scope(g, ALONE));
    store_sum(g);
    emit(g, "exit;");
    place_label(g, stay);
}
