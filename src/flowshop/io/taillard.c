/* E. Taillard, "Benchmarks for basic scheduling problems" (1993): the generator, and the seeds of his instances. */
#include <strings.h>

#include "flowshop/io/reader.h"

enum { CLASSES = 12, CLASS_SIZE = 10 };

static const struct {
  int jobs, machines;
  int32_t seeds[CLASS_SIZE];
} classes[CLASSES] = {
    {20,
     5,
     {873654221, 379008056, 1866992158, 216771124, 495070989, 402959317, 1369363414, 2021925980, 573109518, 88325120}},
    {20,
     10,
     {587595453, 1401007982, 873136276, 268827376, 1634173168, 691823909, 73807235, 1273398721, 2065119309,
      1672900551}},
    {20,
     20,
     {479340445, 268827376, 1958948863, 918272953, 555010963, 2010851491, 1519833303, 1748670931, 1923497586,
      1829909967}},
    {50,
     5,
     {1328042058, 200382020, 496319842, 1203030903, 1730708564, 450926852, 1303135678, 1273398721, 587288402,
      248421594}},
    {50,
     10,
     {1958948863, 575633267, 655816003, 1977864101, 93805469, 1803345551, 49612559, 1899802599, 2013025619, 578962478}},
    {50,
     20,
     {1539989115, 691823909, 655816003, 1315102446, 1949668355, 1923497586, 1805594913, 1861070898, 715643788,
      464843328}},
    {100,
     5,
     {896678084, 1179439976, 1122278347, 416756875, 267829958, 1835213917, 1328833962, 1418570761, 161033112,
      304212574}},
    {100,
     10,
     {1539989115, 655816003, 960914243, 1915696806, 2013025619, 1168140026, 1923497586, 167698528, 1528387973,
      993794175}},
    {100,
     20,
     {450926852, 1462772409, 1021685265, 83696007, 508154254, 1861070898, 26482542, 444956424, 2115448041, 118254244}},
    {200,
     10,
     {471503978, 1215892992, 135346136, 1602504050, 160037322, 551454346, 519485142, 383947510, 1968171878, 540872513}},
    {200,
     20,
     {2013025619, 475051709, 914834335, 810642687, 1019331795, 2056065863, 1342855162, 1325809384, 1988803007,
      765656702}},
    {500,
     20,
     {1368624604, 450181436, 1927888393, 1759567256, 606425239, 19268348, 1298201670, 2041736264, 379756761, 28837162}},
};

bool starsolve_taillard_recipe(const char *name, starsolve_recipe *recipe) {
  if (strncasecmp(name, "ta", 2) != 0) return false;
  int index = whole_number(name + 2) - 1;
  if (index < 0 || index >= CLASSES * CLASS_SIZE) return false;
  int class = index / CLASS_SIZE;
  *recipe = (starsolve_recipe){classes[class].jobs, classes[class].machines, classes[class].seeds[index % CLASS_SIZE],
                               TAILLARD_MAX_TIME};
  return true;
}

starsolve_code starsolve_flowshop_generate(const starsolve_recipe *recipe, uint32_t *times, starsolve_error *error) {
  const int64_t multiplier = 16807;
  const int64_t modulus = INT32_MAX;
  if (recipe->seed < 1 || recipe->seed > STARSOLVE_MAX_SEED)
    return BAD_INPUT(error, "the generator's seed must be 1 to %d", STARSOLVE_MAX_SEED);
  if (recipe->max_time < 1 || recipe->max_time > STARSOLVE_MAX_HORIZON)
    return BAD_INPUT(error, "the longest time must be 1 to %d", STARSOLVE_MAX_HORIZON);
  int64_t state = recipe->seed;
  for (int machine = 0; machine < recipe->machines; machine++) {
    for (int job = 0; job < recipe->jobs; job++) {
      state = state * multiplier % modulus;
      times[job * recipe->machines + machine] = (uint32_t)(1 + state * recipe->max_time / modulus);
    }
  }
  return starsolve_flowshop_validate(&(starsolve_flowshop){recipe->jobs, recipe->machines, times}, error);
}
