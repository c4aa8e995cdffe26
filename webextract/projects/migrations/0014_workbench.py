from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0013_linked_pages"),
    ]

    operations = [
        migrations.AddField(
            model_name="correction",
            name="teaches",
            field=models.BooleanField(
                default=True, help_text="Without this it changes only its own records."
            ),
        ),
    ]
