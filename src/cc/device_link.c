// An object compiled with -rdc holds a container of relocatable code, and its constructor calls a
// function, named after the object, that only the device link defines.
#include "cc/device_link.h"

#include "cc/commands.h"
#include "cc/compile.h"
#include "cc/ptx_link.h"

#include <gelf.h>
#include <unistd.h>

#define CODE_SECTION "__nv_relfatbin"
#define ENTRY_PREFIX "__cudaRegisterLinkedBinary"

// One input object with relocatable code.
typedef struct Unit {
    const char *origin;
    Words entries;
    Bytes code; // a container for each entry
} Unit;

typedef VEC(Container) Containers;

typedef struct Linker {
    Job *job;
    VEC(Unit) units;
    Words linked_entries; // defined by an earlier device link among the inputs
} Linker;

static void scan_symbols(Linker *linker, Unit *unit, Elf *elf, Elf_Scn *section, size_t names)
{
    Arena *arena = linker->job->arena;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, names, symbol.st_name);
        if (name && text_after(name, ENTRY_PREFIX))
            WORDS_ADD(arena,
                      symbol.st_shndx == SHN_UNDEF ? &unit->entries : &linker->linked_entries,
                      arena_printf(arena, "%s", name));
    }
}

static void scan_object(Linker *linker, Elf *elf, const char *origin)
{
    Arena *arena = linker->job->arena;
    Unit unit = {.origin = origin};
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; gelf_getshdr(section = elf_nextscn(elf, section), &header);) {
        const char *name = elf_strptr(elf, names, header.sh_name);
        Elf_Data *data = name && text_equal(name, CODE_SECTION) ? elf_getdata(section, NULL) : NULL;
        if (data && data->d_buf)
            unit.code = (Bytes){arena_copy(arena, data->d_buf, data->d_size, 1), data->d_size};
        else if (header.sh_type == SHT_SYMTAB)
            scan_symbols(linker, &unit, elf, section, header.sh_link);
    }
    if (unit.entries.count)
        VEC_PUSH(arena, &linker->units, unit);
}

// What is not an object or an archive is left for the host linker to judge.
static void scan_file(Linker *linker, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    Elf *outer = elf_begin(fileno(file), ELF_C_READ_MMAP, NULL), *member;
    if (elf_kind(outer) == ELF_K_ELF)
        scan_object(linker, outer, path);
    for (Elf_Cmd next = ELF_C_READ_MMAP;
         elf_kind(outer) == ELF_K_AR && (member = elf_begin(fileno(file), next, outer));) {
        scan_object(linker, member, path);
        next = elf_next(member);
        elf_end(member);
    }
    elf_end(outer);
    fclose(file);
}

// The archive that the linker will take for -lNAME, if it is in a folder that -L names.
static const char *find_archive(Job *job, const char *name)
{
    VEC_EACH (flag, &job->options.libraries) {
        const char *folder = text_after(*flag, "-L");
        if (!folder)
            continue;
        if (access(arena_printf(job->arena, "%s/lib%s.so", folder, name), F_OK) == 0)
            return NULL;
        const char *path = *name == ':' ? arena_printf(job->arena, "%s/%s", folder, name + 1)
                                        : arena_printf(job->arena, "%s/lib%s.a", folder, name);
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

static bool holds(Containers containers, Container wanted)
{
    VEC_EACH (container, &containers)
        if (container->size == wanted.size &&
            memcmp(container->bytes, wanted.bytes, wanted.size) == 0)
            return true;
    return false;
}

// The code that is still to be linked, without repeats, and the entries that it needs.
static Containers gather(Linker *linker, Words *entries)
{
    Arena *arena = linker->job->arena;
    Containers containers = {0};
    VEC_EACH (unit, &linker->units) {
        if (words_contain(linker->linked_entries, unit->entries.items[0]))
            continue;
        VEC_EACH (entry, &unit->entries)
            if (!words_contain(*entries, *entry))
                VEC_PUSH(arena, entries, *entry);
        for (size_t at = 0; at < unit->code.size;) {
            Container container;
            Image image;
            ContainerStatus status =
                container_open(&container, unit->code.data + at, unit->code.size - at);
            if (status == CONTAINER_OK)
                status = container_pick(&container, IMAGE_RELOCATABLE_PTX, 0, &image);
            if (status != CONTAINER_OK)
                bail_out(arena->bailout, "'%s' %s", unit->origin, container_status_text(status));
            if (!holds(containers, container))
                VEC_PUSH(arena, &containers, container);
            at += container.size;
            while (at < unit->code.size && unit->code.data[at] == '\0')
                at++;
        }
    }
    return containers;
}

// Empty if there is none of that kind.
static Image pick(const Container *container, ImageKind kind, uint32_t capability)
{
    Image image = {.bytes = ""};
    container_pick(container, kind, capability, &image);
    return image;
}

// The targets are the objects' own: a link command often names none, or other ones.
static Targets common_targets(Job *job, Containers containers)
{
    uint32_t least = 0;
    VEC_EACH (container, &containers)
        least = max_u64(least, pick(container, IMAGE_RELOCATABLE_PTX, 0).target);
    Targets targets = {0};
    VEC_EACH (container, &containers)
        for (uint32_t i = 0; i < container->image_count; i++) {
            Image image = container_image(container, i);
            if (image.kind == IMAGE_RELOCATABLE_PTX && image.target >= least)
                VEC_PUSH(job->arena, &targets, target_make(image.target, image.is_specific));
        }
    return targets_reduce(job->arena, targets);
}

// This lets LLVM inline calls between files.
static void link_bitcode(Job *job, Containers containers, Target target, const char *output)
{
    Arena *arena = job->arena;
    Words command = command_for_linked_bitcode(job, target);
    VEC_EACH (container, &containers) {
        Image image = pick(container, IMAGE_BITCODE, target.compiled);
        const char *bitcode = job_temporary(job, ".bc");
        file_write(arena, bitcode, (Bytes){image.bytes, image.size});
        if (container != containers.items)
            WORDS_ADD(arena, &command, "-Xclang", "-mlink-bitcode-file", "-Xclang");
        WORDS_ADD(arena, &command, bitcode);
    }
    WORDS_ADD(arena, &command, "-S", "-o", output);
    job_run(job, command);
}

static Image link_for_target(Job *job, Containers containers, Target target, const char *output)
{
    Arena *arena = job->arena;
    Words units = {0};
    bool is_all_ours = true;
    VEC_EACH (container, &containers) {
        WORDS_ADD(arena, &units, pick(container, IMAGE_RELOCATABLE_PTX, target.compiled).bytes);
        is_all_ours &= text_equal(pick(container, IMAGE_WRITER, 0).bytes, WRITER);
    }
    const char *ptx = job_intermediate(
        job, output, arena_printf(arena, ".compute_%s.ptx", target_name(arena, target)));
    if (is_all_ours)
        link_bitcode(job, containers, target, ptx);
    else
        file_write_text(arena, ptx, ptx_link(arena, units, target));
    Bytes text = file_read(arena, ptx);
    return (Image){IMAGE_PTX, target.compiled, target.is_specific, text.data, text.size};
}

static const char *registration_source(Job *job, Containers containers, Words entries,
                                       const char *output)
{
    Arena *arena = job->arena;
    Targets targets = common_targets(job, containers);
    Image *images = ARENA_ARRAY(arena, Image, targets.count);
    for (uint32_t i = 0; i < targets.count; i++)
        images[i] = link_for_target(job, containers, targets.items[i], output);

    Words lines = {0};
    WORDS_ADD(arena, &lines, "#include <heddle/device_link.h>\nHEDDLE_LINKED_CODE(",
              c_string_literal(arena, pack_images(arena, images, targets.count)), ")\n");
    VEC_EACH (entry, &entries)
        WORDS_ADD(arena, &lines, "HEDDLE_LINKED_ENTRY(", *entry, ")\n");
    return words_join(arena, lines, "");
}

bool device_link(Job *job, Words inputs, const char *output, bool is_required)
{
    if (job->options.dry_run)
        return false;
    elf_version(EV_CURRENT);
    Linker linker = {.job = job};
    VEC_EACH (input, &inputs)
        scan_file(&linker, *input);
    VEC_EACH (flag, &job->options.libraries) {
        const char *name = text_after(*flag, "-l"),
                   *archive = name ? find_archive(job, name) : NULL;
        if (archive)
            scan_file(&linker, archive);
    }

    Words entries = {0};
    Containers containers = gather(&linker, &entries);
    if (containers.count == 0 && !is_required)
        return false;
    const char *source = job_temporary(job, ".c");
    file_write_text(job->arena, source,
                    containers.count ? registration_source(job, containers, entries, output) : "");
    job_run(job, command_for_generated_source(job, source, output));
    return true;
}
