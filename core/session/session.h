/* One module under study: its history, the chosen patterns, and the driver's place.
 * Read the fields freely. Change the module only through the functions here; a trial that is taken
 * back with change_discard before the next of these calls is fine too. */
#pragma once

#include "core/analysis/breakpoints.h"
#include "core/analysis/explore.h"
#include "core/base/hash.h"
#include "core/session/history/check_step.h"

typedef struct Session Session;

/* Told after every command, whatever its outcome. It finds what is new by reading the session. */
typedef struct Observer {
    void (*after_command)(void *context, Span line, Status status);
    void *context;
} Observer;

struct Call;
struct Command;

/* May refuse a command, having said why, and is told of each that it let through. */
typedef struct Supervisor {
    bool (*admit)(void *context, struct Call *call, const struct Command *command);
    void (*after)(void *context, const struct Call *call, const struct Command *command,
                  Status status);
    void *context;
} Supervisor;

/* The file that step 0 was read from. */
typedef struct Input {
    char *path;        /* absolute; NULL if the text came from elsewhere */
    HexDigest written; /* of what the session last wrote there; empty if nothing */
} Input;

struct Session {
    History history;        /* has no steps until a module is opened */
    RewriteOptions options; /* a change takes effect at the next step */
    bool check_steps;       /* `set check on` */
    size_t unchecked_steps; /* those that it could not check */
    bool split;             /* `load` reads `// -----` as a separator */
    bool allow_exec;        /* scripts may start programs */
    bool allow_write;       /* scripts may replace files, and write outside their folder */
    bool sealed;            /* no command may read or write a file, or start a program */
    char *database;         /* the store's path, which no command may write to; may be NULL */
    Input input;
    VEC(RuleFile) rule_loads; /* every text that was loaded, in order; `rule_texts` holds them */
    bool quit;                /* `quit` has run */
    const Scope *near;        /* where a bare %name is looked up first; may be NULL */
    const Progress *progress; /* may be NULL */
    Observer observer;
    Supervisor supervisor; /* a lesson's */
    Breakpoints breakpoints;
    struct Debuggee *debuggee; /* the attached tool (attached.h), or NULL */
    int64_t search_budget;
    Exploration explored; /* the last one, for `adopt` */
    Step *explored_at;    /* where it started; NULL if there is none */
    uint64_t openings;    /* counts the modules opened, each of which starts a new history */
    uint64_t version;     /* grows whenever the current state becomes another */

    /* Private. */
    Arena rule_texts;
    Driver *driver;
    Step *driver_start;
    RewriteOptions driver_options;
    const Step *stopped_at;     /* where a breakpoint last stopped a run */
    VEC(const char *) sourcing; /* who gave each running `source`: a script, or NULL */
};

/* With the default options and no module. */
Session *session_create(void);
void session_free(Session *session);

/* Takes the module and starts a new history. */
void session_open(Session *session, Module *module);
/* The same from a text, whose memory it takes, or a file. On false the session is as it was. */
bool session_open_text(Session *session, const char *path, Buffer *text, Buffer *messages);
bool session_open_file(Session *session, const char *path, Buffer *messages);

static inline bool session_is_open(const Session *session)
{
    return session->history.current != NULL;
}

/* The module of the current state. A move or a step may make it another one. */
static inline Module *session_module(const Session *session)
{
    return session->history.current->module;
}

/* Makes one rewrite and records it as a step. NULL, with the reason, if it does not match. */
Step *session_apply(Session *session, const Pattern *pattern, Op *root, Buffer *reason);
/* The same at each of several addresses in turn, as one step. Each address is looked up when its
 * turn comes, and if the pattern fails at one nothing has changed. */
Step *session_apply_at(Session *session, const Pattern *pattern, Span addresses, Buffer *reason);
/* The same, but NULL and nothing changes unless the step does what was `recorded` (recorded.h). */
Step *session_apply_recorded(Session *session, const Pattern *pattern, Span addresses,
                             Span recorded);
/* Takes `module` and records it as one step; its text is its source, so it must be unchanged since
 * it was read. `label` is one line: the command that made it, or the name of a pass. */
Step *session_replace(Session *session, Span label, Module *module);

/* One rewrite by an outside compiler. A text that is not known is NULL or empty. */
typedef struct ToolStep {
    const char *pattern, *address, *pass;
    Module *module; /* unchanged since it was read */
} ToolStep;

/* Takes the module. The step is stored and exported as a patch, and comes back without the tool. */
Step *session_add_tool_step(Session *session, const ToolStep *made);
/* What `patch` (patch.h) makes of the current state, for the caller to take; NULL if it does not
 * fit. */
Module *session_patched_module(const Session *session, Span patch, Buffer *messages);
/* Makes a stored pattern step again. If its pattern is gone or now does something else, the step is
 * rebuilt from its record. NULL if that does not fit either. */
Step *session_restore_step(Session *session, const Step *stored);
void session_goto(Session *session, Step *step);

/* Explores from the current state, with the session's patterns and budget. */
Exploration session_explore(const Session *session, const Op *focus, ExploreGoal goal);

/* The driver that `step` and `run` go on with, placed at the current state. It stays the session's:
 * look at it and call driver_next, but make no step with it. */
Driver *session_driver(Session *session);
/* Records the driver's steps until it has made `limit` of them or the run ends. The limit, a failed
 * check and, under NO_STEP_LIMIT, a breakpoint give RUN_STOPPED; `*wrong` tells the check apart. */
RunEnd session_run(Session *session, size_t limit, bool *wrong, Buffer *explanation);
#define NO_STEP_LIMIT SIZE_MAX
/* The current step must not be step 0. */
static inline CheckResult check_current_step(const Session *session, CheckEffort effort)
{
    return step_check(session->history.current, effort, session->progress);
}

/* Under `set check on`, whether the current step changed values. `explanation` says how, or why
 * it was not checked. */
bool session_step_is_wrong(Session *session, Buffer *explanation);
