tasks: { picture: picture-description }
batteries:
  # `picture.minutes` is the length of the row's cut, or else of its audio.
  discourse:
    name: Content units a minute in a picture description
    scores:
      rate: { ratio: { of: picture.units, to: picture.minutes } }
