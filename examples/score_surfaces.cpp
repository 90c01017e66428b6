// Scores two SDL surfaces of different formats in place, without converting either.
#include <SDL.h>

#include <iostream>
#include <likeness/fitness.hpp>

likeness::ImageView make_view(const SDL_Surface* surface, likeness::PixelOrder order) {
  return {surface->pixels, {surface->w, surface->h}, static_cast<size_t>(surface->pitch), order};
}

int main() {
  SDL_Surface* a = SDL_CreateRGBSurfaceWithFormat(0, 201, 199, 24, SDL_PIXELFORMAT_RGB24);
  SDL_Surface* b = SDL_CreateRGBSurfaceWithFormat(0, 201, 199, 32, SDL_PIXELFORMAT_BGRA32);
  SDL_FillRect(a, nullptr, SDL_MapRGB(a->format, 200, 100, 50));
  SDL_FillRect(b, nullptr, SDL_MapRGB(b->format, 210, 90, 60));

  const auto error = likeness::squared_error(make_view(a, likeness::PixelOrder::rgb),
                                             make_view(b, likeness::PixelOrder::bgra));
  std::cout << "error " << error << ", RMSE " << likeness::rmse(error, {a->w, a->h}) << '\n';
  SDL_FreeSurface(a);
  SDL_FreeSurface(b);
}
