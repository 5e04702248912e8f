/* rocThrust includes this one of AMD's inner headers, for the keywords. */
#include "../detail/keywords.h"
