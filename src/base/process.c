// Starts child processes and waits for them.
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char **argument_vector(Arena *arena, Words command)
{
    char **arguments = ARENA_ARRAY(arena, char *, command.count + 1);
    return memcpy(arguments, command.items, command.count * sizeof *arguments);
}

static _Noreturn void fail(Arena *arena, const char *program, int error)
{
    bail_out_for(arena->bailout, error, "cannot run '%s'", program);
}

static int redirect(posix_spawn_file_actions_t *actions, int stream, const char *path)
{
    int flags = O_WRONLY | O_CREAT | O_TRUNC;
    return path ? posix_spawn_file_actions_addopen(actions, stream, path, flags, 0666) : 0;
}

pid_t process_start(Arena *arena, Words command, Redirection redirection)
{
    char **arguments = argument_vector(arena, command);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = redirect(&actions, STDOUT_FILENO, redirection.output);
    if (!error)
        error = redirect(&actions, STDERR_FILENO, redirection.errors);
    if (!error && redirection.has_no_input)
        error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    // Duplicating a descriptor onto itself clears its close-on-exec flag.
    if (!error && redirection.inherited)
        error = posix_spawn_file_actions_adddup2(&actions, redirection.inherited,
                                                 redirection.inherited);
    pid_t process = -1;
    if (!error)
        error = posix_spawnp(&process, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        fail(arena, arguments[0], error);
    return process;
}

int process_wait(pid_t process)
{
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(process, &status, 0)) < 0)
        return EXIT_FAILURE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void process_try_replace(Arena *arena, Words command)
{
    char **arguments = argument_vector(arena, command);
    fflush(NULL);
    execvp(arguments[0], arguments);
}

void process_replace(Arena *arena, Words command)
{
    process_try_replace(arena, command);
    fail(arena, command.items[0], errno);
}
