#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/error.h"
#include "search/checkpoint.h"
#include "search/checkpoint_format.h"

typedef struct {
  const char *path;
  const unsigned char *at, *end;
  starsolve_error *error;
} Reader;

static bool get(Reader *reader, void *bytes, size_t size) {
  if ((size_t)(reader->end - reader->at) < size) return false;
  memcpy(bytes, reader->at, size);
  reader->at += size;
  return true;
}

static starsolve_code damaged(const Reader *reader, const char *how) {
  return BAD_INPUT(reader->error, "%s: the checkpoint is damaged: %s", reader->path, how);
}

static starsolve_code get_header(Reader *reader, CheckpointHeader *header) {
  const unsigned char *start = reader->at;
  const size_t size = (size_t)(reader->end - start);
  uint32_t checksum = 0;
  if (size < sizeof header->magic || memcmp(start, CHECKPOINT_MAGIC, sizeof header->magic) != 0)
    return BAD_INPUT(reader->error, "%s: the file exists and is not a starsolve checkpoint", reader->path);
  if (size < sizeof *header + sizeof checksum || !get(reader, header, sizeof *header))
    return damaged(reader, "it is cut short");
  reader->end -= sizeof checksum;
  memcpy(&checksum, reader->end, sizeof checksum);
  if (crc32_z(0, start, size - sizeof checksum) != checksum) return damaged(reader, "its checksum is wrong");
  if (header->version != CHECKPOINT_VERSION)
    return BAD_INPUT(reader->error, "%s: the checkpoint has format %" PRIu32 ", and needs a newer starsolve",
                     reader->path, header->version);
  header->problem[sizeof header->problem - 1] = header->settings[sizeof header->settings - 1] = '\0';
  return STARSOLVE_OK;
}

static starsolve_code check_settings(const Reader *reader, const CheckpointHeader *header, const Proof *proof) {
  const Problem *problem = proof->problem;
  if (strcmp(header->problem, problem->name) != 0 || header->fingerprint != problem->fingerprint ||
      header->depth != (uint32_t)problem->depth)
    return BAD_INPUT(reader->error, "%s: the checkpoint belongs to another instance", reader->path);
  if (header->below == proof->options->below && header->all == proof->options->all &&
      strcmp(header->settings, problem->settings) == 0)
    return STARSOLVE_OK;
  char below[40] = "no --below";
  if (header->below != STARSOLVE_NONE) (void)snprintf(below, sizeof below, "--below %" PRId64, header->below);
  return BAD_INPUT(reader->error, "%s: the checkpoint resumes only with the settings that made it: %s, %s, %s",
                   reader->path, header->settings, below, header->all ? "--all" : "no --all");
}

static starsolve_code get_lineage(Reader *reader, const CheckpointHeader *header, Lineage *lineage) {
  _Static_assert(sizeof(Part) == 16, "a part has no padding");
  bool sound = header->splits <= MAX_SPLITS && get(reader, lineage->parts, header->splits * sizeof(Part)) &&
               !(header->splits && (header->goal == GOAL_LIST || (header->done && header->families)));
  for (const Part *part = lineage->parts; sound && part < lineage->parts + header->splits; part++)
    sound = part->number >= 1 && part->number <= part->count && part->count <= MAX_PARTS;
  lineage->splits = sound ? header->splits : 0;
  return sound ? STARSOLVE_OK : damaged(reader, "it is an impossible part of a split");
}

static starsolve_code get_state(Reader *reader, const CheckpointHeader *header, Proof *proof) {
  const Problem *problem = proof->problem;
  _Static_assert(sizeof(int) == sizeof(int32_t), "solutions are stored as 32-bit numbers");
  if (!get(reader, proof->solution, (size_t)problem->depth * sizeof(int))) return damaged(reader, "it is cut short");
  int64_t cost = STARSOLVE_NONE;
  if (header->best != STARSOLVE_NONE &&
      (problem->check(problem, proof->solution, &cost, reader->error) || cost != header->best))
    return damaged(reader, "its best solution does not have the stored cost");
  if (header->goal > GOAL_LIST || header->lower_bound > cost || header->rounds[0].limit > problem->ceiling ||
      (problem->counts ? header->goal == GOAL_IMPROVE : header->goal != GOAL_IMPROVE && header->lower_bound != cost) ||
      (header->families && header->rounds[0].limit <= problem->lower_bound))
    return damaged(reader, "its bounds contradict each other");
  proof->best = cost;
  proof->finder = cost == STARSOLVE_NONE ? NULL : "checkpoint";
  proof->lower_bound = header->lower_bound;
  proof->round = (Round){header->rounds[0].limit, header->rounds[0].nodes};
  for (int i = 0; i < 2; i++) proof->earlier[i] = (Round){header->rounds[i + 1].limit, header->rounds[i + 1].nodes};
  proof->goal = (Goal)header->goal;
  proof->done = header->done;
  proof->nodes = header->nodes;
  proof->solutions = header->solutions;
  return STARSOLVE_OK;
}

static starsolve_code get_families(Reader *reader, uint64_t count, Proof *proof, Move *family) {
  const Problem *problem = proof->problem;
  for (; count; count--) {
    FamilyHead head;
    if (!get(reader, &head, sizeof head) || !head.children || head.depth >= problem->depth ||
        head.depth + head.children > problem->depth + problem->spare || head.shared > head.depth ||
        head.shared > family[FAMILY_DEPTH] ||
        !get(reader, family + FAMILY_PATH + head.shared,
             (size_t)(head.depth + head.children - head.shared) * sizeof(Move)))
      return damaged(reader, "an open subtree is malformed");
    family[FAMILY_DEPTH] = head.depth;
    family[FAMILY_CHILDREN] = head.children;
    if (!problem->valid(problem, family)) return damaged(reader, "an open subtree is impossible");
    if (!reserve_add(&proof->reserve, family, 1)) return OUT_OF_MEMORY(reader->error);
  }
  return reader->at == reader->end ? STARSOLVE_OK : damaged(reader, "it runs on past its last subtree");
}

static starsolve_code parse(Reader *reader, Proof *proof) {
  CheckpointHeader header;
  starsolve_code code = get_header(reader, &header);
  if (!code) code = check_settings(reader, &header, proof);
  if (!code) code = get_lineage(reader, &header, &proof->lineage);
  if (!code) code = get_state(reader, &header, proof);
  if (code) return code;
  Move *family = calloc(problem_stride(proof->problem), sizeof *family);
  if (!family) return OUT_OF_MEMORY(reader->error);
  code = get_families(reader, header.families, proof, family);
  free(family);
  return code;
}

starsolve_code checkpoint_read(Proof *proof, const char *path, bool *found, starsolve_error *error) {
  const starsolve_code code = checkpoint_load(proof, path, found, error);
  if (code || !*found) return code;
  if (proof->lineage.splits && proof->options->on_solution)
    return BAD_INPUT(error, "%s: a part cannot list solutions; merge the parts first", path);
  /* A list must be whole, and its tree may differ from a count's, so it begins again. */
  if (proof->goal == GOAL_LIST || (proof->goal == GOAL_COUNT && proof_counting_goal(proof) == GOAL_LIST)) {
    proof->goal = proof_counting_goal(proof);
    proof->done = false;
    proof_begin_round(proof);
    return proof->code;
  }
  return proof->problem->prepare(proof->problem, proof->round.limit, proof->goal, error);
}

starsolve_code checkpoint_load(Proof *proof, const char *path, bool *found, starsolve_error *error) {
  const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  *found = descriptor >= 0;
  if (!*found) return errno == ENOENT ? STARSOLVE_OK : BAD_INPUT(error, "%s: %s", path, strerror(errno));
  struct stat status;
  const bool regular = !fstat(descriptor, &status) && S_ISREG(status.st_mode);
  const size_t size = regular ? (size_t)status.st_size : 0;
  unsigned char *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
  const int cause = errno;
  (void)close(descriptor);
  if (!regular) return BAD_INPUT(error, "%s: a checkpoint must be a plain file", path);
  if (bytes == MAP_FAILED) return FAILURE(error, "%s: %s", path, strerror(cause));
  /* An empty file, as mktemp leaves, holds nothing to lose. */
  *found = size > 0;
  if (!*found) return STARSOLVE_OK;
  const starsolve_code code = parse(&(Reader){path, bytes, bytes + size, error}, proof);
  (void)munmap(bytes, size);
  return code;
}
